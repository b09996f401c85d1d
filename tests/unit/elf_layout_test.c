/* Images that describe a back end's own code, at the caller's addresses. */
#include "dwarf/constants.h"

#include "../elf/images.h"
#include "../elf/register_map.h"

const char test_suite_name[] = "elf_layout";

enum {
    CODE = PTX_DEFAULT_CODE_BASE,
    CODE_SIZE = 48
};

static const char text[] =
    TEST_HEADER ".file 1 \"a.cu\"\n"
                ".global .u32 g, h;\n"
                ".entry k()\n{\n"
                ".reg .b64 %d;\n"
                ".local .b8 depot[8];\n"
                ".loc 1 10 1\n"
                "first: mov.u64 %d, g;\n"
                ".loc 1 20 1\n"
                "second: mov.u64 %d, %d;\n"
                ".loc 1 30 1\n"
                "third: ret;\n"
                "}\n"
                ".func plain() { ret; }\n"
                ".section .mine {\n.b64 first\n.b64 second\n.b64 third\n.b8 3\n.b64 depot\n}\n";

static const char code[CODE_SIZE] = "machine code";

static ptx_module *module;
static ptx_layout *layout;
static ptx_node kernel;

static ptx_node instruction(size_t index)
{
    return find_node(module, PTX_NODE_INSTRUCTION, index);
}

static void set_up(void)
{
    module = module_of(text);
    kernel = find_node(module, PTX_NODE_FUNCTION, 0);
    assert_ok(ptx_layout_new(module, &layout));
    assert_ok(ptx_layout_set_code(layout, kernel, code, sizeof code));
}

static void tear_down(void)
{
    ptx_layout_free(layout);
}

static cubin loaded_image(void)
{
    return pair_of_module(module, IMAGE_OPTIONS(.layout = layout)).loaded;
}

static const char *layout_errors(void)
{
    return build_messages(module, IMAGE_OPTIONS(.layout = layout), PTX_ERROR_INPUT);
}

START_TEST(the_image_holds_the_code_and_other_functions_keep_their_slots)
{
    const cubin image = loaded_image();

    ck_assert_uint_eq(symbol_in(&image, "k")->size, sizeof code);
    ck_assert_mem_eq(section_in(&image, ".text.k")->contents.bytes, code, sizeof code);
    ck_assert_uint_eq(symbol_in(&image, "plain")->size, 32);
}
END_TEST

START_TEST(lines_follow_code_that_was_reordered_or_dropped)
{
    assert_ok(ptx_layout_set_offset(layout, instruction(0), 20));
    assert_ok(ptx_layout_set_offset(layout, instruction(2), 4));
    const cubin image = loaded_image();
    const ptx_lookup *lookup = lookup_of(&image);
    ptx_locations *found;

    ck_assert_str_eq(frames_at(lookup, "k", 3), "k a.cu:10:1");
    ck_assert_str_eq(frames_at(lookup, "k", 19), "k a.cu:30:1");
    ck_assert_str_eq(frames_at(lookup, "k", 20), "k a.cu:10:1");
    ck_assert_int_eq(ptx_lookup_line(lookup, "a.cu", 20, &found), PTX_ERROR_NOT_FOUND);
}
END_TEST

START_TEST(a_label_lies_where_it_is_put_or_else_at_the_next_code)
{
    assert_ok(ptx_layout_set_offset(layout, instruction(0), 8));
    assert_ok(ptx_layout_set_offset(layout, instruction(2), 24));
    assert_ok(ptx_layout_set_offset(layout, find_node(module, PTX_NODE_LABEL, 2), CODE_SIZE));
    const cubin image = loaded_image();

    ck_assert_uint_eq(value_in(&image, ".mine", 0, 8), CODE);
    ck_assert_uint_eq(value_in(&image, ".mine", 8, 8), CODE + 24);
    ck_assert_uint_eq(value_in(&image, ".mine", 16, 8), CODE + CODE_SIZE);
}
END_TEST

START_TEST(the_frame_decides_where_a_local_lies)
{
    /* Advance by two words; then the frame's address is R1 plus 48. */
    static const uint8_t rules[] = {
        DW_CFA_advance_loc4, 2, 0, 0, 0, DW_CFA_def_cfa, 0x81, 0x80, 0x80, 0x28, 48};

    assert_ok(ptx_layout_set_frame(layout, kernel, 48, 8));
    assert_ok(ptx_layout_set_offset(layout, find_node(module, PTX_NODE_VARIABLE, 3), 16));
    const cubin image = loaded_image();
    const size_t entry = 12 + value_in(&image, ".debug_frame", 4, 8);

    ck_assert_uint_eq(value_in(&image, ".mine", 24, 2), DW_OP_fbreg | 0x60 << 8 /* -32 */);
    ck_assert_uint_eq(value_in(&image, ".debug_frame", entry + 20, 8), CODE);
    ck_assert_uint_eq(value_in(&image, ".debug_frame", entry + 28, 8), CODE_SIZE);
    ck_assert_mem_eq(section_in(&image, ".debug_frame")->contents.bytes + entry + 36, rules,
                     sizeof rules);
}
END_TEST

START_TEST(variables_without_an_offset_follow_those_with_one)
{
    assert_ok(ptx_layout_set_offset(layout, find_node(module, PTX_NODE_VARIABLE, 1), 64));
    const cubin image = pair_of_module(module, IMAGE_OPTIONS(.layout = layout)).plain;

    ck_assert_uint_eq(symbol_in(&image, "h")->value, 64);
    ck_assert_uint_eq(symbol_in(&image, "g")->value, 68);
}
END_TEST

START_TEST(registers_have_only_the_places_that_are_given)
{
    assert_ok(
        ptx_layout_add_register(layout, kernel, "%d", 1, PTX_STORAGE_FRAME, 12, 0, CODE_SIZE));
    const cubin image = loaded_image();

    ck_assert_uint_eq(register_place(&image, "k", "%d", 0), 0);
    ck_assert_uint_eq(register_place(&image, "k", "%d", 1), 0x0701000c);
}
END_TEST

START_TEST(relocations_put_addresses_into_the_code)
{
    static const char zeros[CODE_SIZE];
    const ptx_node g = find_node(module, PTX_NODE_VARIABLE, 0),
                   plain = find_node(module, PTX_NODE_FUNCTION, 1);

    assert_ok(ptx_layout_set_code(layout, kernel, zeros, sizeof zeros));
    assert_ok(ptx_layout_add_relocation(layout, kernel, 0, PTX_RELOCATION_ABS32_LO_32, g, 4));
    assert_ok(ptx_layout_add_relocation(layout, kernel, 8, PTX_RELOCATION_ABS32_HI_32, g, 4));
    assert_ok(ptx_layout_add_relocation(layout, kernel, 16, PTX_RELOCATION_ABS47_34, plain, 0));
    assert_ok(ptx_layout_add_relocation(layout, kernel, 32, PTX_RELOCATION_ABS55_16_34, plain, 0));
    const cubin image =
        pair_of_module(module, IMAGE_OPTIONS(.layout = layout, .data_base = 0x7f12345600)).loaded;

    ck_assert_uint_eq(value_in(&image, ".text.k", 0, 8), 0x1234560400000000);
    ck_assert_uint_eq(value_in(&image, ".text.k", 8, 8), 0x7f00000000);
    ck_assert_uint_eq(value_in(&image, ".text.k", 16, 8), (uint64_t)(CODE + 128) >> 2 << 34);
    ck_assert_uint_eq(value_in(&image, ".text.k", 32, 8),
                      (uint64_t)CODE >> 10 << 34 | 128 >> 2 << 16);
}
END_TEST

START_TEST(calls_that_break_the_contract_are_refused)
{
    const ptx_status results[] = {
        ptx_layout_set_code(layout, instruction(0), code, sizeof code),
        ptx_layout_set_code(layout, kernel, code, 0),
        ptx_layout_set_offset(layout, kernel, 0),
        ptx_layout_set_frame(layout, kernel, 8, 2),
        ptx_layout_add_register(layout, kernel, "%d", 0, PTX_STORAGE_REGISTER, 256, 0, 4),
        ptx_layout_add_register(layout, kernel, "%d", 0, PTX_STORAGE_PREDICATE, 8, 0, 4),
        ptx_layout_add_register(layout, kernel, "%d", 0, PTX_STORAGE_FRAME, 65536, 0, 4),
        ptx_layout_add_register(layout, kernel, "%d", 0, PTX_STORAGE_REGISTER, 2, 8, 4),
        ptx_layout_add_relocation(layout, kernel, 0, (ptx_relocation)200, kernel, 0)};

    for (size_t index = 0; index < COUNT_OF(results); index++)
        ck_assert_msg(results[index] == PTX_ERROR_ARGUMENT, "call %zu was not refused", index);
    build_messages(module_of(text), IMAGE_OPTIONS(.layout = layout), PTX_ERROR_ARGUMENT);
}
END_TEST

START_TEST(places_outside_the_code_are_errors)
{
    assert_ok(ptx_layout_set_frame(layout, kernel, 4, 0));
    assert_ok(ptx_layout_add_register(layout, kernel, "%d", 0, PTX_STORAGE_REGISTER, 2, 0, 49));
    assert_ok(ptx_layout_add_relocation(layout, kernel, 41, PTX_RELOCATION_64, kernel, 0));
    ck_assert_str_eq(layout_errors(),
                     "6: the layout has a relocation at offset 41, but gives 'k' 48 bytes of code\n"
                     "6: the layout places %d up to offset 49, but gives 'k' 48 bytes of code\n"
                     "6: the layout gives 'k' a frame that is too small for its variables\n");
    assert_ok(ptx_layout_set_offset(layout, instruction(0), CODE_SIZE));
    ck_assert_str_eq(layout_errors(),
                     "11: the layout puts this at offset 48, but gives 'k' 48 bytes of code\n");
}
END_TEST

static uint64_t load_only_the_kernel(void *context, const char *name, ptx_section_kind kind,
                                     uint64_t size, uint64_t alignment)
{
    buffer_format(context, "%s %d %d %d\n", name, (int)kind, (int)size, (int)alignment);
    return strcmp(name, ".text.k") == 0 ? 0x7f0000004000 : 0;
}

START_TEST(a_callback_chooses_the_addresses)
{
    buffer calls = {.memory = test_memory()};
    const cubin image =
        pair_of_module(module,
                       IMAGE_OPTIONS(.section_address = load_only_the_kernel, .context = &calls))
            .loaded;
    ptx_locations *found;

    /* Once for the images in memory, and once for the writer. */
    ck_assert_str_eq(buffer_text(&calls),
                     ".text.k 1 64 128\n.text.plain 1 32 128\n.nv.global 2 8 4\n"
                     ".text.k 1 64 128\n.text.plain 1 32 128\n.nv.global 2 8 4\n");
    ck_assert_uint_eq(value_in(&image, ".mine", 16, 8), 0x7f0000004000 + 48);
    ck_assert_int_eq(ptx_lookup_symbol(lookup_of(&image), "plain", 0, &found), PTX_ERROR_NOT_FOUND);
}
END_TEST

START_TEST(addresses_that_overlap_or_wrap_are_errors)
{
    ck_assert_str_eq(build_messages(module, IMAGE_OPTIONS(.data_base = CODE + 8), PTX_ERROR_INPUT),
                     "0: .text.k and .nv.global would overlap at 0x100008\n");
    ck_assert_str_eq(
        build_messages(module, IMAGE_OPTIONS(.code_base = UINT64_MAX - 8), PTX_ERROR_INPUT),
        "0: .text.k would run past the end of the address space\n");
}
END_TEST

START_TEST(an_address_that_does_not_fit_gets_a_warning)
{
    const ptx_module *narrow = module_of(replaced(text, ".b64 first", ".b32 first"));

    ck_assert_str_eq(
        build_messages(narrow, IMAGE_OPTIONS(.code_base = 0x100000000), PTX_OK),
        "0: warning: .mine has only 32 bits for 0x100000000, in 'k'; choose a lower address\n");
    pair_of_module(narrow, IMAGE_OPTIONS(.code_base = 0x100000000)); /* so does the writer */
}
END_TEST

static ptx_status lay_out_with(const ptx_allocator *allocator, void *context)
{
    ptx_module *own;
    ptx_layout *given = NULL;
    ptx_images *images = NULL;
    ptx_status status = ptx_parse(
        text, strlen(text),
        &(ptx_module_options){.size = sizeof(ptx_module_options), .allocator = allocator}, &own);

    (void)context;
    if (status == PTX_OK)
        status = ptx_layout_new(own, &given);
    if (status == PTX_OK)
        status = ptx_layout_set_code(given, kernel, code, sizeof code);
    if (status == PTX_OK)
        status = ptx_layout_set_offset(given, instruction(0), 4);
    if (status == PTX_OK)
        status = ptx_layout_add_register(given, kernel, "%d", 0, PTX_STORAGE_REGISTER, 2, 0, 4);
    if (status == PTX_OK)
        status = ptx_layout_add_relocation(given, kernel, 0, PTX_RELOCATION_64, kernel, 0);
    if (status == PTX_OK)
        status = ptx_images_build(own, IMAGE_OPTIONS(.layout = given), NULL, &images);
    ptx_images_free(images);
    ptx_layout_free(given);
    ptx_module_free(own);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    fail_each_allocation(lay_out_with, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, the_image_holds_the_code_and_other_functions_keep_their_slots);
    tcase_add_test(tests, lines_follow_code_that_was_reordered_or_dropped);
    tcase_add_test(tests, a_label_lies_where_it_is_put_or_else_at_the_next_code);
    tcase_add_test(tests, the_frame_decides_where_a_local_lies);
    tcase_add_test(tests, variables_without_an_offset_follow_those_with_one);
    tcase_add_test(tests, registers_have_only_the_places_that_are_given);
    tcase_add_test(tests, relocations_put_addresses_into_the_code);
    tcase_add_test(tests, calls_that_break_the_contract_are_refused);
    tcase_add_test(tests, places_outside_the_code_are_errors);
    tcase_add_test(tests, a_callback_chooses_the_addresses);
    tcase_add_test(tests, addresses_that_overlap_or_wrap_are_errors);
    tcase_add_test(tests, an_address_that_does_not_fit_gets_a_warning);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
}
