/* From addresses to source and back. */
#include <pthread.h>

#include "../elf/images.h"
#include "dwarf/cuda.h"
#include "dwarf/read/intervals.h"

const char test_suite_name[] = "elf_lookup";

enum {
    CODE = PTX_DEFAULT_CODE_BASE
};

static const char inlining[] =
    TEST_HEADER ".file 1 \"/src/app/a.cu\"\n"
                ".file 2 \"inc\\b.h\"\n"
                ".func f()\n{\n"
                ".loc 1 2 1\n"
                "ret;\n"
                "}\n"
                ".entry k()\n{\n"
                ".loc 1 10 3\n"
                "nop;\n"
                ".loc 1 11 5\n"
                ".loc 2 20 7, function_name outer, inlined_at 1 11 5\n"
                ".loc 2 30 9, function_name inner, inlined_at 2 20 7\n"
                "trap;  // line 18\n"
                ".loc 2 21 7, function_name outer, inlined_at 1 11 5\n"
                "nop;\n"
                ".loc 1 10 8\n"
                "nop;\n"
                ".loc 1 10 9\n"
                "ret;\n"
                "}\n"
                ".section .debug_str {\nouter: .b8 111, 0\ninner: .b8 105, 0\n}\n";

/* "ADDRESS SYMBOL+OFFSET" for each, and frees them. */
static const char *listed(ptx_status status, ptx_locations *const *found)
{
    buffer text = {.memory = test_memory()};
    const ptx_location *each;

    ck_assert_int_eq(status, *found ? PTX_OK : PTX_ERROR_NOT_FOUND);
    for (size_t index = 0; *found && (each = ptx_locations_at(*found, index)); index++) {
        uint64_t offset;
        const char *symbol = ptx_location_symbol(each, &offset);
        buffer_format(&text, "%x %s+%d;", (unsigned)ptx_location_address(each), symbol,
                      (int)offset);
    }
    ptx_locations_free(*found);
    return buffer_text(&text);
}

static const char *at_line(const ptx_lookup *lookup, const char *file, uint32_t line)
{
    ptx_locations *found;

    return listed(ptx_lookup_line(lookup, file, line, &found), &found);
}

static const char *at_address(const ptx_lookup *lookup, uint64_t address)
{
    ptx_locations *found;

    return listed(ptx_lookup_address(lookup, address, &found), &found);
}

static void assert_inlining(const ptx_lookup *lookup)
{
    ck_assert_str_eq(frames_at(lookup, "k", 16), "k /src/app/a.cu:10:3");
    ck_assert_str_eq(frames_at(lookup, "k", 47),
                     "i inc\\b.h:30:9 < o inc\\b.h:20:7 < k /src/app/a.cu:11:5");
    ck_assert_str_eq(frames_at(lookup, "k", 48), "o inc\\b.h:21:7 < k /src/app/a.cu:11:5");
    ck_assert_str_eq(frames_at(lookup, "k", 64), "k /src/app/a.cu:10:8");
}

START_TEST(inlining_is_read_from_the_line_table)
{
    const cubin image = pair_of_text(inlining).loaded;
    cubin without_dies = image;
    uint8_t *bytes =
        memcpy(ARENA_ARRAY(test_memory(), uint8_t, image.size), image.bytes, image.size);

    bytes[section_in(&image, ".debug_info")->name - (const char *)image.bytes] = '_';
    without_dies.bytes = bytes;
    assert_inlining(lookup_of(&without_dies));
}
END_TEST

START_TEST(our_own_unit_tells_of_the_same_inlining)
{
    const cubin image = pair_of_text(inlining).loaded;
    const cubin_section *lines = section_in(&image, ".debug_line");
    cubin without_opcodes = image;
    uint8_t *bytes =
        memcpy(ARENA_ARRAY(test_memory(), uint8_t, image.size), image.bytes, image.size);

    for (size_t at = 0; at < lines->contents.end; at++) {
        if (at >= 2 && lines->contents.bytes[at] == LNE_INLINED_CALL &&
            lines->contents.bytes[at - 2] == 0 && lines->contents.bytes[at - 1] == 3)
            bytes[lines->header.sh_offset + at] = 0xee;
    }
    ck_assert_mem_ne(bytes, image.bytes, image.size);
    without_opcodes.bytes = bytes;
    assert_inlining(lookup_of(&without_opcodes));
}
END_TEST

START_TEST(inlining_can_be_deeper_than_our_own_dies_go)
{
    buffer text = {.memory = test_memory()};
    size_t depth = 0;

    buffer_string(
        &text, TEST_HEADER
        ".file 1 \"a\"\n.section .debug_str {\ns: .b8 115, 0\n}\n.entry k() {\n.loc 1 1 0\n");
    for (int line = 1; line <= 100; line++)
        buffer_format(&text, ".loc 1 %d 0, function_name s, inlined_at 1 %d 0\nnop;\n", line + 1,
                      line);
    buffer_string(&text, "}\n");
    const cubin image = pair_of_text(buffer_text(&text)).loaded;

    for (const char *at = frames_at(lookup_of(&image), "k", 100 * 16); *at; at++)
        depth += *at == '<';
    ck_assert_uint_eq(depth, 100);
}
END_TEST

START_TEST(an_address_gives_its_ptx_line)
{
    const cubin image = pair_of_text(inlining).loaded;
    ptx_locations *found;
    const char *text;

    assert_ok(ptx_lookup_address(lookup_of(&image), CODE + 128 + 32, &found));
    ck_assert_uint_eq(ptx_location_ptx_line(ptx_locations_at(found, 0), &text), 18);
    ck_assert_str_eq(text, "trap;");
    ptx_locations_free(found);
}
END_TEST

START_TEST(only_addresses_in_code_are_found)
{
    const pair made = pair_of_text(inlining);
    const ptx_lookup *loaded = lookup_of(&made.loaded), *plain = lookup_of(&made.plain);

    ck_assert_str_eq(at_address(loaded, CODE + 31), "10001f f+31;");
    ck_assert_str_eq(at_address(loaded, CODE + 32), "");
    ck_assert_str_eq(at_address(loaded, UINT64_MAX), "");
    ck_assert_str_eq(at_address(plain, 16), "10 f+16;10 k+16;");
    ck_assert_str_eq(at_address(plain, 32), "20 k+32;");
    ck_assert_str_eq(at_address(plain, CODE), "");
}
END_TEST

START_TEST(a_line_gives_the_start_of_each_run)
{
    const cubin image = pair_of_text(inlining).loaded;
    const ptx_lookup *lookup = lookup_of(&image);

    ck_assert_str_eq(at_line(lookup, "a.cu", 10), "100080 k+0;1000c0 k+64;");
    ck_assert_str_eq(at_line(lookup, "a.cu", 11), "1000a0 k+32;");
    ck_assert_str_eq(at_line(lookup, "a.cu", 12), "");
    ck_assert_str_eq(at_line(lookup, "a.cu", 0), "");
    ck_assert_str_eq(at_line(lookup, "any.ptx", 18), "1000a0 k+32;");
}
END_TEST

START_TEST(a_file_is_named_by_its_last_components)
{
    const cubin image = pair_of_text(inlining).loaded;
    const ptx_lookup *lookup = lookup_of(&image);

    ck_assert_str_eq(at_line(lookup, "/src/app/a.cu", 2), "100000 f+0;");
    ck_assert_str_eq(at_line(lookup, "./app/a.cu", 2), "100000 f+0;");
    ck_assert_str_eq(at_line(lookup, "/home/inc/b.h", 21), "1000b0 k+48;");
    ck_assert_str_eq(at_line(lookup, "pp/a.cu", 2), "");
    ck_assert_str_eq(at_line(lookup, "/app/a.cu", 2), "");
    ck_assert_str_eq(at_line(lookup, "", 2), "");
}
END_TEST

static const char *frames_of_line(const cubin *image, const char *file, uint32_t line)
{
    const ptx_lookup *lookup = lookup_of(image);
    ptx_locations *found;
    uint64_t offset;

    assert_ok(ptx_lookup_line(lookup, file, line, &found));
    const char *symbol = ptx_location_symbol(ptx_locations_at(found, 0), &offset);
    const char *frames = frames_at(lookup, symbol, offset);
    ptx_locations_free(found);
    return frames;
}

START_TEST(the_dies_of_a_compiler_give_inlining_in_our_image_and_in_that_of_ptxas)
{
    const cubin ours = pair_of_text(text_of(PARTICLES, NULL)).loaded;
    const pair theirs = pair_of_cubin(PARTICLES_CUBIN, NULL);
    const char *without_columns = "_Z7advancefff particles.cu:13:0 < step particles.cu:32:0";

    ck_assert_str_eq(frames_of_line(&ours, "particles.cu", 13),
                     "_Z7advancefff particles.cu:13:5 < step particles.cu:32:0");
    ck_assert_str_eq(frames_of_line(&theirs.plain, "particles.cu", 13), without_columns);
    ck_assert_str_eq(frames_of_line(&theirs.loaded, "particles.cu", 13), without_columns);
}
END_TEST

START_TEST(the_line_table_of_ptxas_gives_inlining)
{
    const cubin image = pair_of_cubin(INLINING_CUBIN, NULL).plain;

    ck_assert_str_eq(frames_of_line(&image, "b.h", 4), "f b.h:4:0 < k d/a.cu:2:0");
}
END_TEST

START_TEST(faulty_dies_leave_the_lines_of_use)
{
    const cubin image =
        pair_of_text(replaced(text_of(PARTICLES, NULL), ".b32 .debug_abbrev", ".b32 9999")).loaded;
    ptx_diagnostics *list = new_list();
    ptx_lookup *lookup;

    assert_ok(ptx_lookup_new(image.bytes, image.size, NULL, list, &lookup));
    assert_contains(messages_in(list),
                    "0: warning: inlined calls may be missing: at .debug_info+0x6, ");
    ck_assert_str_eq(frames_at(lookup, "step", 0), "step particles.cu:24:0");
    ptx_lookup_free(lookup);
}
END_TEST

START_TEST(a_damaged_line_program_is_an_error)
{
    const cubin image =
        pair_of_text(TEST_HEADER ".section .debug_line {\n.b32 3\n.b16 2\n.b8 0\n}\n").loaded;
    ptx_diagnostics *list = new_list();
    ptx_lookup *lookup;

    ck_assert_int_eq(ptx_lookup_new(image.bytes, image.size, NULL, list, &lookup), PTX_ERROR_INPUT);
    ck_assert_str_eq(messages_in(list),
                     "0: damaged: the program at .debug_line+0x0 is malformed or cut short\n");
}
END_TEST

START_TEST(of_ranges_that_overlap_the_one_that_starts_last_is_found)
{
    uint64_t seed = (uint64_t)_i + 1;
    interval ranges[12];
    interval_map finder = {0};

    for (uint32_t index = 0; index < COUNT_OF(ranges); index++) {
        const uint32_t start = random_below(&seed, 30);
        ranges[index] = (interval){start, start + random_below(&seed, 12), index + 1};
        intervals_add(test_memory(), &finder, ranges[index]);
    }
    intervals_finish(test_memory(), &finder);
    for (uint64_t address = 0; address < 45; address++) {
        interval best = {0, UINT64_MAX, 0};
        for (const interval *each = ranges; each < ranges + COUNT_OF(ranges); each++) {
            if (each->start <= address && address < each->end &&
                (each->start > best.start || (each->start == best.start && each->end <= best.end)))
                best = *each;
        }
        ck_assert_uint_eq(intervals_find(&finder, address), best.value);
    }
}
END_TEST

static ptx_status look_up_with(const ptx_allocator *allocator, void *context)
{
    const cubin *image = context;
    ptx_lookup *lookup;
    ptx_locations *found = NULL;
    ptx_status status = ptx_lookup_new(image->bytes, image->size, allocator, NULL, &lookup);

    if (status == PTX_OK)
        status = ptx_lookup_line(lookup, "particles.cu", 13, &found);
    ptx_locations_free(found);
    ptx_lookup_free(lookup);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    cubin image = pair_of_cubin(PARTICLES_CUBIN, NULL).plain;

    fail_each_allocation(look_up_with, &image);
}
END_TEST

/* Returns NULL on a failure. */
static void *build_check_and_look_up(void *module)
{
    bool works = true;

    for (int round = 0; round < 10 && works; round++) {
        ptx_images *images = NULL;
        works = ptx_check_dwarf(module, NULL) == PTX_OK &&
                ptx_images_build(module, NULL, NULL, &images) == PTX_OK;
        if (works) {
            const void *bytes;
            ptx_images_get(images, &bytes, NULL, NULL);
            works = look_up_with(NULL, &(cubin){.bytes = bytes, .size = ptx_images_size(images)}) ==
                    PTX_OK;
        }
        ptx_images_free(images);
    }
    return works ? module : NULL;
}

START_TEST(threads_can_share_a_module)
{
    ptx_module *module = module_of(text_of(PARTICLES, NULL));
    pthread_t threads[4];
    void *result;

    for (size_t index = 0; index < COUNT_OF(threads); index++)
        ck_assert_int_eq(pthread_create(&threads[index], NULL, build_check_and_look_up, module), 0);
    for (size_t index = 0; index < COUNT_OF(threads); index++)
        ck_assert(pthread_join(threads[index], &result) == 0 && result != NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, inlining_is_read_from_the_line_table);
    tcase_add_test(tests, our_own_unit_tells_of_the_same_inlining);
    tcase_add_test(tests, inlining_can_be_deeper_than_our_own_dies_go);
    tcase_add_test(tests, an_address_gives_its_ptx_line);
    tcase_add_test(tests, only_addresses_in_code_are_found);
    tcase_add_test(tests, a_line_gives_the_start_of_each_run);
    tcase_add_test(tests, a_file_is_named_by_its_last_components);
    tcase_add_test(tests, the_dies_of_a_compiler_give_inlining_in_our_image_and_in_that_of_ptxas);
    tcase_add_test(tests, the_line_table_of_ptxas_gives_inlining);
    tcase_add_test(tests, faulty_dies_leave_the_lines_of_use);
    tcase_add_test(tests, a_damaged_line_program_is_an_error);
    tcase_add_loop_test(tests, of_ranges_that_overlap_the_one_that_starts_last_is_found, 0, 50);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
    tcase_add_test(tests, threads_can_share_a_module);
}
