/* <ptx/binary.h>, on containers that are built here. */
#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <lz4.h>
#include <ptx/binary.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "dwarf/bytes.h"
#include "support/harness.h"

const char test_suite_name[] = "elf_binary";

#define TEXT_80 ".version 8.0\n.target sm_80\n.entry a() { ret; }\n"
#define TEXT_90 ".version 8.0\n.target sm_90a\n.entry b() { ret; }\n"
#define CUBIN_TEXT ".nv_debug_ptx_txt"

enum {
    PTX = 1,
    CUBIN = 2,
    LTO_IR = 8,

    LZ4 = 0x2000,
    ZSTD = 0x8000,
    A_TARGET = 0x100000,
    F_TARGET = 0x200000,

    /* In a fat binary: */
    FIRST_ENTRY = 16,
    FIRST_PAYLOAD = FIRST_ENTRY + 64,
    FIRST_UNPACKED_SIZE = FIRST_ENTRY + 56
};

typedef struct blob {
    char bytes[4096];
    size_t size;
} blob;

typedef struct named_blob {
    const char *name;
    blob contents;
} named_blob;

static void append(blob *to, const void *bytes, size_t size)
{
    ck_assert(size <= sizeof to->bytes - to->size);
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static blob joined(blob first, blob second)
{
    append(&first, second.bytes, second.size);
    return first;
}

static blob text_of(const char *text)
{
    blob made = {0};

    append(&made, text, strlen(text));
    return made;
}

static blob with_field(blob edited, size_t offset, size_t width, uint64_t value)
{
    store_integer(edited.bytes + offset, value, width);
    return edited;
}

static blob entry(unsigned kind, unsigned architecture, unsigned flags, blob contents)
{
    blob made = {.size = 64}, stored = contents;

    if (flags & LZ4)
        stored.size = LZ4_compress_default(contents.bytes, stored.bytes, (int)contents.size,
                                           sizeof stored.bytes);
    if (flags & ZSTD)
        stored.size =
            ZSTD_compress(stored.bytes, sizeof stored.bytes, contents.bytes, contents.size, 1);
    store_integer(made.bytes, kind | 0x1010000, 4);
    store_integer(made.bytes + 4, made.size, 4);
    store_integer(made.bytes + 8, align_up(stored.size, 8), 8);
    store_integer(made.bytes + 28, architecture, 4);
    store_integer(made.bytes + 40, flags | 0x11, 8);
    if (flags & (LZ4 | ZSTD)) {
        store_integer(made.bytes + 16, stored.size, 4);
        store_integer(made.bytes + 56, contents.size, 8);
    }
    made = joined(made, stored);
    made.size = align_up(made.size, 8);
    return made;
}

static blob fatbin(blob entries)
{
    const blob header = {"\x50\xed\x55\xba\x01\x00\x10", FIRST_ENTRY};

    return joined(with_field(header, 8, 8, entries.size), entries);
}

static blob fatbin_80(unsigned flags)
{
    return fatbin(entry(PTX, 80, flags, text_of(TEXT_80)));
}

/* The list ends with a NULL name, here and in archive(). */
static blob elf_file(unsigned machine, const named_blob *sections)
{
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_machine = machine,
        .e_version = EV_CURRENT,
        .e_shentsize = sizeof(Elf64_Shdr)};
    blob made = {.size = sizeof header}, names = {.size = 1}, table = {.size = sizeof(Elf64_Shdr)};

    for (; sections->name; sections++) {
        const Elf64_Shdr section = {.sh_name = names.size,
                                    .sh_type = SHT_PROGBITS,
                                    .sh_offset = made.size,
                                    .sh_size = sections->contents.size};
        append(&table, &section, sizeof section);
        append(&names, sections->name, strlen(sections->name) + 1);
        made = joined(made, sections->contents);
    }
    const Elf64_Shdr last = {.sh_type = SHT_STRTAB, .sh_offset = made.size, .sh_size = names.size};
    append(&table, &last, sizeof last);
    made = joined(made, names);
    header.e_shoff = made.size = align_up(made.size, 8);
    header.e_shnum = table.size / sizeof last;
    header.e_shstrndx = header.e_shnum - 1;
    memcpy(made.bytes, &header, sizeof header);
    return joined(made, table);
}

static blob object(blob fatbins)
{
    return elf_file(EM_X86_64, (named_blob[]){{".nv_fatbin", fatbins}, {0}});
}

static blob cubin_lines(const char *text)
{
    blob lines = text_of(text);

    for (char *end = lines.bytes; (end = strchr(end, '\n'));)
        *end++ = '\0';
    return lines;
}

static blob cubin(const char *section, const char *text)
{
    return elf_file(EM_CUDA, (named_blob[]){{section, cubin_lines(text)}, {0}});
}

static blob linked_cubin(void)
{
    return elf_file(EM_CUDA, (named_blob[]){{CUBIN_TEXT ".17", cubin_lines(TEXT_80)},
                                            {CUBIN_TEXT ".4", cubin_lines("\n" TEXT_80)},
                                            {0}});
}

static blob archive(const char *magic, const named_blob *members)
{
    blob made = text_of(magic);

    for (; members->name; members++) {
        char header[128];
        snprintf(header, sizeof header, "%-16s%-12d%-6d%-6d%-8d%-10zu" ARFMAG, members->name, 0, 0,
                 0, 644, members->contents.size);
        made = joined(joined(made, text_of(header)), members->contents);
        append(&made, "\n", made.size % 2);
    }
    return made;
}

static blob library(void)
{
    const blob cubins = fatbin(entry(CUBIN, 90, ZSTD, cubin(CUBIN_TEXT, TEXT_90)));

    return archive(ARMAG, (named_blob[]){{"/", {.size = 4}},
                                         {"//", text_of("a name that is long.o/\n")},
                                         {"a.o/", object(fatbin_80(LZ4))},
                                         {"notes/", text_of("odd")},
                                         {"/0", object(cubins)},
                                         {0}});
}

#define LIBRARY_MODULES "a.o sm_80\n" TEXT_80 "a name that is long.o sm_90a cubin\n" TEXT_90

/* Each module as "MEMBER ARCHITECTURE [cubin]" and its text, or in its place the error. */
static blob describe(ptx_binary *binary, ptx_diagnostics *problems)
{
    blob said = {0};

    for (size_t index = 0; binary && index < ptx_binary_module_count(binary); index++) {
        const ptx_binary_module *module = ptx_binary_module_at(binary, index);
        const char *text;
        size_t length;
        char title[128];
        if (ptx_binary_module_text(binary, index, problems, &text, &length) != PTX_OK)
            continue;
        ck_assert_uint_eq(strlen(text), length);
        snprintf(title, sizeof title, "%s %s%s\n", module->member ? module->member : "-",
                 module->architecture, module->is_from_cubin ? " cubin" : "");
        said = joined(joined(said, text_of(title)), text_of(text));
    }
    for (size_t index = 0; index < ptx_diagnostics_count(problems); index++)
        said = joined(said, text_of(ptx_diagnostic_message(ptx_diagnostics_at(problems, index))));
    ptx_binary_free(binary);
    ptx_diagnostics_free(problems);
    return said;
}

static char folder[] = "/tmp/libptx-test-XXXXXX";

static void enter_folder(void)
{
    memset(strrchr(folder, '-') + 1, 'X', strlen("XXXXXX"));
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void leave_folder(void)
{
    unlink("input");
    unlink("member");
    ck_assert(rmdir(folder) == 0);
}

static void write_at(const char *path, int flags, off_t offset, const blob *contents)
{
    const int descriptor = open(path, O_WRONLY | O_CREAT | flags, 0600);

    ck_assert(pwrite(descriptor, contents->bytes, contents->size, offset) ==
              (ssize_t)contents->size);
    close(descriptor);
}

static void save(const char *path, blob contents)
{
    write_at(path, O_TRUNC, 0, &contents);
}

static blob describe_file(const char *path, ptx_status expected)
{
    ptx_diagnostics *problems;
    ptx_binary *binary;

    assert_ok(ptx_diagnostics_new(NULL, &problems));
    ck_assert_int_eq(ptx_binary_open(path, NULL, problems, &binary), expected);
    return describe(binary, problems);
}

/* From a file and from memory, which must agree. */
static blob describe_both_ways(const blob *input, ptx_status expected)
{
    ptx_diagnostics *problems;
    ptx_binary *binary;

    assert_ok(ptx_diagnostics_new(NULL, &problems));
    ck_assert_int_eq(ptx_binary_open_memory(input->bytes, input->size, NULL, problems, &binary),
                     expected);
    const blob from_memory = describe(binary, problems);
    save("input", *input);
    const blob from_file = describe_file("input", expected);
    ck_assert_str_eq(from_file.bytes, from_memory.bytes);
    return from_file;
}

static void assert_holds(blob input, const char *expected)
{
    const blob said = describe_both_ways(&input, PTX_OK);

    ck_assert_str_eq(said.bytes, expected);
}

static void assert_mentions(blob said, const char *wanted)
{
    ck_assert_msg(strstr(said.bytes, wanted), "no '%s' in '%s'", wanted, said.bytes);
}

static void assert_refused(blob input, ptx_status status, const char *wanted)
{
    assert_mentions(describe_both_ways(&input, status), wanted);
}

START_TEST(entries_are_unpacked_and_named_by_architecture)
{
    assert_holds(fatbin_80(0), "- sm_80\n" TEXT_80);
    assert_holds(fatbin(joined(entry(PTX, 90, LZ4 | A_TARGET, text_of(TEXT_90)),
                               entry(PTX, 100, ZSTD | F_TARGET, text_of(TEXT_80)))),
                 "- sm_90a\n" TEXT_90 "- sm_100f\n" TEXT_80);
}
END_TEST

START_TEST(a_linker_may_pad_between_fat_binaries)
{
    assert_holds(object(joined(joined(fatbin_80(0), (blob){.size = 1000}), fatbin_80(ZSTD))),
                 "- sm_80\n" TEXT_80 "- sm_80\n" TEXT_80);
}
END_TEST

START_TEST(a_cubin_gives_its_lines)
{
    assert_holds(cubin(CUBIN_TEXT, "\n\n" TEXT_90), "- sm_90a cubin\n\n\n" TEXT_90);
    assert_holds(fatbin(entry(CUBIN, 80, LZ4, linked_cubin())),
                 "- sm_80 cubin\n" TEXT_80 "- sm_80 cubin\n\n" TEXT_80);
}
END_TEST

START_TEST(a_cubin_counts_only_for_a_target_without_ptx)
{
    const blob from_80 = cubin(CUBIN_TEXT, TEXT_80);
    const blob cubins = joined(entry(CUBIN, 80, 0, from_80), entry(CUBIN, 86, 0, from_80));

    assert_holds(fatbin(joined(cubins, entry(PTX, 80, 0, text_of(TEXT_80)))), "- sm_80\n" TEXT_80);
    assert_holds(fatbin(joined(cubins, entry(PTX, 90, 0, text_of(TEXT_90)))),
                 "- sm_90\n" TEXT_90 "- sm_80 cubin\n" TEXT_80);
}
END_TEST

START_TEST(linked_device_code_is_read_from_its_sources)
{
    const blob wrapper = {"\xb1\x43\x62\x46\x02", 24};

    assert_holds(elf_file(EM_X86_64, (named_blob[]){{".nv_fatbin",
                                                     fatbin(entry(CUBIN, 80, 0, linked_cubin()))},
                                                    {"__nv_relfatbin", fatbin_80(ZSTD)},
                                                    {".nvFatBinSegment", wrapper},
                                                    {0}}),
                 "- sm_80\n" TEXT_80);
}
END_TEST

START_TEST(an_archive_names_its_members)
{
    assert_holds(library(), LIBRARY_MODULES);
    assert_holds(text_of(ARMAG), "");
    assert_refused(archive(ARMAG, (named_blob[]){{"inner.a/", library()}, {0}}), PTX_ERROR_INPUT,
                   "inner.a, offset 0x0: an archive inside an archive");
    assert_refused(
        archive(ARMAG,
                (named_blob[]){{"#1/4", joined(text_of("ab.o"), object(fatbin_80(0)))}, {0}}),
        PTX_ERROR_INPUT, "BSD archives are not read");
}
END_TEST

static blob thin_archive(void)
{
    return archive(
        "!<thin>\n",
        (named_blob[]){{"//", text_of("member/\n")}, {.name = "/0:8"}, {.name = "/0:90"}, {0}});
}

START_TEST(a_thin_archive_leads_to_files_beside_it)
{
    const blob thin = thin_archive();
    ptx_binary *binary;

    save("input", thin);
    assert_mentions(describe_file("input", PTX_ERROR_INPUT), "cannot read member: No such file");
    save("member", thin);
    assert_mentions(describe_file("input", PTX_ERROR_INPUT), "an archive inside an archive");
    save("member", object(fatbin_80(0)));
    assert_mentions(describe_file("input", PTX_OK), "member sm_80\n" TEXT_80);
    save("member", library());
    const blob said = describe_file("input", PTX_OK);
    ck_assert_str_eq(said.bytes, LIBRARY_MODULES);
    ck_assert_int_eq(ptx_binary_open_memory(thin.bytes, thin.size, NULL, NULL, &binary),
                     PTX_ERROR_INPUT);
}
END_TEST

static bool has_device_code_without_ptx(blob input)
{
    ptx_binary *binary;
    const char *text;
    size_t length;

    assert_ok(ptx_binary_open_memory(input.bytes, input.size, NULL, NULL, &binary));
    ck_assert_ptr_null(ptx_binary_module_at(binary, 0));
    ck_assert_int_eq(ptx_binary_module_text(binary, 0, NULL, &text, &length), PTX_ERROR_NOT_FOUND);
    const bool has = ptx_binary_has_device_code(binary);
    ptx_binary_free(binary);
    return has;
}

START_TEST(compiled_device_code_is_told_from_none)
{
    ck_assert(has_device_code_without_ptx(cubin(".text.k", "")));
    ck_assert(has_device_code_without_ptx(object(fatbin(entry(LTO_IR, 80, 0, text_of("IR"))))));
    ck_assert(!has_device_code_without_ptx(object(fatbin(text_of("")))));
    ck_assert(!has_device_code_without_ptx(elf_file(EM_X86_64, &(named_blob){0})));
}
END_TEST

START_TEST(damage_is_reported_with_its_place)
{
    const blob sound = fatbin_80(0), huge = with_field(sound, FIRST_ENTRY + 8, 8, UINT64_MAX - 63);

    assert_refused(text_of(TEXT_80), PTX_ERROR_INPUT, "not an ELF file");
    assert_refused(with_field(sound, 4, 2, 7), PTX_ERROR_INPUT, "version 7");
    assert_refused(with_field(sound, FIRST_ENTRY + 4, 4, 0), PTX_ERROR_INPUT,
                   "offset 0x10: damaged");
    assert_refused(with_field(sound, FIRST_ENTRY + 16, 4, 8), PTX_ERROR_INPUT, "neither LZ4 nor");
    assert_refused(joined(sound, text_of(TEXT_80)), PTX_ERROR_INPUT, "expected the header");
    assert_refused(archive(ARMAG, (named_blob[]){{"k.o/", object(huge)}, {0}}), PTX_ERROR_INPUT,
                   "k.o, offset 0x90: damaged: an entry");
    assert_refused(joined(library(), (blob){.size = 60}), PTX_ERROR_INPUT, "header of a member");
    assert_refused(fatbin(entry(CUBIN, 80, 0, cubin(CUBIN_TEXT, "ret;"))), PTX_ERROR_INPUT,
                   "offset 0x50, in the cubin there, offset 0x40: damaged");
}
END_TEST

START_TEST(a_damaged_module_leaves_the_others_readable)
{
    static const unsigned methods[] = {LZ4, ZSTD};

    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        const blob sound = fatbin_80(methods[index]);
        const blob damaged[] = {with_field(sound, FIRST_PAYLOAD, 4, UINT32_MAX),
                                with_field(sound, FIRST_UNPACKED_SIZE, 8, 5),
                                with_field(sound, FIRST_UNPACKED_SIZE, 8, 500)};
        for (size_t each = 0; each < COUNT_OF(damaged); each++)
            assert_refused(joined(damaged[each], sound), PTX_OK, TEXT_80 "offset 0x50: damaged");
    }
}
END_TEST

START_TEST(a_file_that_is_cut_short_never_passes)
{
    const blob inputs[] = {fatbin_80(ZSTD), object(fatbin_80(0)),
                           archive(ARMAG, (named_blob[]){{"a.o/", object(fatbin_80(0))}, {0}})};

    for (size_t index = 0; index < COUNT_OF(inputs); index++) {
        for (blob cut = inputs[index]; --cut.size > SARMAG;) {
            ptx_binary *binary;
            save("input", cut);
            ck_assert_int_eq(ptx_binary_open("input", NULL, NULL, &binary), PTX_ERROR_INPUT);
            ck_assert_int_eq(ptx_binary_open_memory(cut.bytes, cut.size, NULL, NULL, &binary),
                             PTX_ERROR_INPUT);
        }
    }
}
END_TEST

START_TEST(stated_sizes_are_bounded_singly_and_in_total)
{
    const blob sound = fatbin_80(ZSTD);
    const blob large = with_field(sound, FIRST_UNPACKED_SIZE, 8, PTX_UNPACKED_ALLOWANCE);

    assert_refused(with_field(sound, FIRST_UNPACKED_SIZE, 8, UINT64_MAX), PTX_ERROR_LIMIT,
                   "limit of 1024 MiB");
    assert_refused(joined(large, large), PTX_ERROR_LIMIT, "limit of 128 MiB and 256 times");
}
END_TEST

/* The file has a hole, so it takes no room. */
START_TEST(a_file_past_4_gib_is_read_in_pieces)
{
    const off_t hole = (off_t)5 << 30;
    const blob rest = entry(PTX, 80, 0, text_of(TEXT_80));
    const blob start = fatbin(with_field(entry(LTO_IR, 80, 0, text_of("")), 8, 8, hole));

    save("input", with_field(start, 8, 8, 64 + hole + rest.size));
    write_at("input", 0, FIRST_PAYLOAD + hole, &rest);
    assert_mentions(describe_file("input", PTX_OK), TEXT_80);
}
END_TEST

START_TEST(a_file_that_shrinks_while_open_gives_an_error)
{
    ptx_diagnostics *problems;
    ptx_binary *binary;

    save("input", fatbin_80(0));
    assert_ok(ptx_binary_open("input", NULL, NULL, &binary));
    save("input", text_of(""));
    assert_ok(ptx_diagnostics_new(NULL, &problems));
    assert_mentions(describe(binary, problems), "the file has shrunk");
}
END_TEST

static ptx_status read_everything(const ptx_allocator *allocator, void *unused)
{
    ptx_binary *binary;
    const char *text;
    size_t length;
    ptx_status status = ptx_binary_open("input", allocator, NULL, &binary);

    (void)unused;
    for (size_t index = 0; status == PTX_OK && index < ptx_binary_module_count(binary); index++)
        status = ptx_binary_module_text(binary, index, NULL, &text, &length);
    ptx_binary_free(binary);
    return status;
}

static int lowest_free_descriptor(void)
{
    const int descriptor = open(".", O_RDONLY);

    close(descriptor);
    return descriptor;
}

START_TEST(any_allocation_may_fail)
{
    const int before = lowest_free_descriptor();

    save("input", thin_archive());
    save("member", library());
    fail_each_allocation(read_everything, NULL);
    ck_assert_int_eq(lowest_free_descriptor(), before);
}
END_TEST

START_TEST(a_module_can_start_at_any_line)
{
    const ptx_module_options options = {.size = sizeof options, .first_line = 40};
    const char text[] = TEXT_80 "?";
    ptx_module *module;

    assert_ok(ptx_parse(text, strlen(text), &options, &module));
    ck_assert_uint_eq(ptx_module_position(module, 0).line, 40);
    ck_assert_uint_eq(
        ptx_diagnostic_position(ptx_diagnostics_at(ptx_module_syntax_errors(module), 0)).line, 43);
    ptx_module_free(module);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, leave_folder);
    tcase_add_test(tests, entries_are_unpacked_and_named_by_architecture);
    tcase_add_test(tests, a_linker_may_pad_between_fat_binaries);
    tcase_add_test(tests, a_cubin_gives_its_lines);
    tcase_add_test(tests, a_cubin_counts_only_for_a_target_without_ptx);
    tcase_add_test(tests, linked_device_code_is_read_from_its_sources);
    tcase_add_test(tests, an_archive_names_its_members);
    tcase_add_test(tests, a_thin_archive_leads_to_files_beside_it);
    tcase_add_test(tests, compiled_device_code_is_told_from_none);
    tcase_add_test(tests, damage_is_reported_with_its_place);
    tcase_add_test(tests, a_damaged_module_leaves_the_others_readable);
    tcase_add_test(tests, a_file_that_is_cut_short_never_passes);
    tcase_add_test(tests, stated_sizes_are_bounded_singly_and_in_total);
    tcase_add_test(tests, a_file_past_4_gib_is_read_in_pieces);
    tcase_add_test(tests, a_file_that_shrinks_while_open_gives_an_error);
    tcase_add_test(tests, any_allocation_may_fail);
    tcase_add_test(tests, a_module_can_start_at_any_line);
}
