/* Faults in a module's DWARF are reported at the line that holds the bad byte. */
#include "../elf/images.h"

const char test_suite_name[] = "elf_check";

/* Each statement that a case changes has a comment that makes it unique. */
static const char sound[] = TEST_HEADER
    ".file 1 \"a.cu\"\n"
    ".entry k() {\n.reg .b32 %r<3>;\n.loc 1 1 0\nbegin: mov.u32 %r1, 0;\nmiddle: ret;\nend:\n}\n"
    ".func f() {\nother: ret;\n}\n"
    ".section .debug_abbrev {\n"
    ".b8 1, 17, 1, 3, 14, 16, 6, 0, 0 // unit: name, stmt_list\n"
    ".b8 2, 46, 1, 1, 19, 17, 1, 18, 1, 0, 0 // function: sibling, low_pc, high_pc\n"
    ".b8 3, 52, 0, 73, 19, 58, 11, 51, 11, 2, 10, 0, 0 // variable: type, file, class, location\n"
    ".b8 4, 11, 1, 85, 6, 0, 0 // block: ranges\n"
    ".b8 5, 52, 0, 2, 6, 0, 0 // variable: location list\n"
    ".b8 6, 36, 0, 3, 8, 0, 0 // type: name\n"
    ".b8 0 // end of abbreviations\n"
    "}\n"
    ".section .debug_info {\n"
    ".b32 after-before // length\n"
    "before: .b16 3 // version\n"
    ".b32 .debug_abbrev\n"
    ".b8 8 // address size\n"
    ".b8 1 // unit\n"
    ".b32 0 // name\n"
    ".b32 .debug_line\n"
    "function: .b8 2\n"
    ".b32 type // sibling\n"
    ".b64 begin // low\n"
    ".b64 end // high\n"
    "variable: .b8 3 // variable\n"
    ".b32 type // type\n"
    ".b8 1 // file\n"
    ".b8 2 // class\n"
    ".b8 5 // block length\n"
    ".b8 144 // regx\n"
    ".b8 177, 228, 149, 1 // %r1\n"
    ".b8 4\n"
    ".b32 .debug_ranges\n"
    ".b8 5\n"
    ".b32 .debug_loc\n"
    ".b8 0, 0\n"
    "type: .b8 6\n"
    ".b8 105, 0 // type name\n"
    ".b8 0 // end of unit\n"
    "after:\n"
    "}\n"
    ".section .debug_str {\n.b8 97, 0\n}\n"
    ".section .debug_ranges {\n"
    ".b64 begin // range start\n"
    ".b64 middle // range end\n"
    ".b64 0, 0 // end of ranges\n"
    "}\n"
    ".section .debug_loc {\n"
    ".b64 middle // entry start\n"
    ".b64 end // entry end\n"
    ".b16 2 // entry length\n"
    ".b8 48, 159 // lit0, stack_value\n"
    ".b64 0, 0 // end of locations\n"
    "}\n";

static const char *faults_in(const char *text, ptx_status expected)
{
    ptx_diagnostics *list = new_list();
    const ptx_status status = ptx_check_dwarf(module_of(text), list);

    ck_assert_msg(status == expected, "%s: %.1000s", ptx_status_message(status), messages_in(list));
    return messages_in(list);
}

START_TEST(sound_dwarf_gets_no_word)
{
    glob_t files = corpus_files();

    ck_assert_str_eq(faults_in(sound, PTX_OK), "");
    ck_assert_str_eq(faults_in(replaced(sound, "177, 228", "178, 228"), PTX_OK), "");
    ck_assert_str_eq(faults_in(replaced(sound, ".b8 0 // end of unit", ".b8 0, 0, 0"), PTX_OK), "");
    for (size_t index = 0; index < files.gl_pathc; index++)
        ck_assert_str_eq(faults_in(text_of(files.gl_pathv[index], NULL), PTX_OK), "");
    globfree(&files);
}
END_TEST

static const struct {
    const char *old, *replacement, *message;
} cases[] = {
    {"after-before", "62", "the unit's length is 62, but it takes 66 bytes"},
    {"after-before", "70", "the unit's length is 70, but it takes 66 bytes"},
    {"3 // version", "9", "9 is not a version of DWARF"},
    {".debug_abbrev\n", "999\n",
     "the abbreviations would be at 0x3e7, but .debug_abbrev has 55 bytes"},
    {"8 // address size", "7", "an address takes 4 or 8 bytes, not 7"},
    {"1 // unit", "6", "a unit starts with DW_TAG_base_type, not with DW_TAG_compile_unit"},
    {"3 // variable", "9", "a DIE has abbreviation 9, which .debug_abbrev does not define"},
    {"5 // block length", "99", "DW_AT_location runs past the end of the unit"},
    {"0 // type name\n.b8 0", "0",
     "the unit ends without the 0 that closes the children of DW_TAG_compile_unit at 0xb"},
    {"0 // end of unit", "0, 6", "this follows the 0 that closed the unit's DIEs"},
    {"6, 36, 0, 3, 8", "6, 36, 0, 3, 2", "0x2 is not a form of DWARF 2 to 5"},
    {"6, 36, 0, 3, 8", "6, 36, 0, 0, 8", "0x0 is not an attribute"},
    {"6, 36, 0, 3, 8", "6, 36, 0, 3, 8, 3, 8", "the abbreviation has DW_AT_name twice"},
    {"6, 36, 0", "5, 36, 0", "abbreviation 5 is defined twice"},
    {"6, 36, 0", "6, 0, 0", "0x0 is not a tag"},
    {"6, 36, 0", "6, 36, 2", "expected 0 or 1, for whether the DIE has children"},
    {"0 // type: name\n.b8 0", "0", "the abbreviations are cut short: a final 0 is missing"},
    {"0 // name", "2", "DW_AT_name does not point to a string in .debug_str"},
    {".debug_line", "4", "DW_AT_stmt_list is 0x4, but the lines from .loc start at 0"},
    {"type // sibling", "variable", "DW_AT_sibling points to 0x29, but the DIE ends at 0x42"},
    {"type // type", "type+1", "DW_AT_type points to 0x43, where no DIE starts"},
    {"type // type", "9999", "DW_AT_type points outside its unit"},
    {"type // type", "variable", "DW_AT_type points to its own DIE"},
    {"type // type", "function",
     "DW_AT_type points to DW_TAG_subprogram at 0x14, which is not a type"},
    {"1 // file", "2", "DW_AT_decl_file is 2, but no .file has that index"},
    {"2 // class", "13", "13 is not an address class; they run to 12"},
    {"144 // regx", "1", "0x01 is not an operation"},
    {"144 // regx", "3", "DW_OP_addr runs past the end of its location"},
    {"177, 228", "179, 228", "the location is register %r3, which 'k' does not declare"},
    {"2 // entry length\n.b8 48, 159", "5 .b8 144, 179, 228, 149, 1",
     "the location is register %r3, which 'k' does not declare"},
    {"177, 228, 149, 1", "177, 228, 201, 3",
     "the location is register 'rr1', but cuda-gdb needs a name that starts with %"},
    {".debug_line", ".debug_lines", "the module has no section '.debug_lines'"},
    {"end // high", "other-begin", "the two names are not in one section or function"},
    {"begin // low", "0", "the range does not start in a function"},
    {"end // high", "other", "the range starts in 'k' but does not end there"},
    {".debug_ranges\n", "64\n", "DW_AT_ranges is 0x40, but .debug_ranges has 32 bytes"},
    {"begin // range start", "other", "the range belongs to 'k' but does not start there"},
    {"0, 0 // end of ranges", "0", "the range list at 0x0 does not end with two zeros"},
    {".debug_loc\n", "36\n", "DW_AT_location is 0x24, but .debug_loc has 36 bytes"},
    {"end // entry end", "begin", "the range ends before it starts"},
    {"2 // entry length", "99", "the location runs past the end of the section"},
    {"48, 159", "48, 2", "0x02 is not an operation"},
    {"0, 0 // end of locations", "0", "the location list at 0x0 does not end with two zeros"},
    {"end // high", "nowhere", "'nowhere' is not defined"},
};

static unsigned line_of(const char *text, const char *part)
{
    unsigned line = 1;

    for (const char *end = strstr(text, part); text < end; text++)
        line += *text == '\n';
    return line;
}

START_TEST(one_mistake_gives_one_message_at_its_line)
{
    const char *messages =
        faults_in(replaced(sound, cases[_i].old, cases[_i].replacement), PTX_ERROR_INPUT);
    const char *expected =
        arena_format(test_memory(), "%u: %s", line_of(sound, cases[_i].old), cases[_i].message);

    ck_assert_msg(starts_with(messages, expected) && strchr(messages, '\n')[1] == '\0',
                  "expected %s, not %s", expected, messages);
}
END_TEST

START_TEST(separate_mistakes_are_all_reported)
{
    const char *messages =
        faults_in(replaced(replaced(sound, "1 // file", "2"), "48, 159", "48, 2"), PTX_ERROR_INPUT);

    assert_contains(messages, "no .file has that index (at .debug_info+0x2e)");
    assert_contains(messages, "is not an operation (at .debug_loc+0x13)");
}
END_TEST

START_TEST(a_lost_byte_is_found_near_its_place_and_not_only_by_the_length)
{
    const char *text = replaced(replaced(sound, "after-before", "66"), ".b8 1 // file", "");
    const char *messages = faults_in(text, PTX_ERROR_INPUT);

    assert_contains(messages, "the unit's length is 66, but the section has only another 65 bytes");
    assert_contains(messages, arena_format(test_memory(), "%u: DW_AT_location runs past",
                                           line_of(text, "144 // regx")));
}
END_TEST

START_TEST(a_unit_with_a_wrong_length_still_has_its_values_checked)
{
    const char *text = replaced(replaced(sound, "after-before", "999"), "2 // class", "13");

    assert_contains(faults_in(text, PTX_ERROR_INPUT), "13 is not an address class");
}
END_TEST

START_TEST(dies_that_all_share_one_long_list_are_refused)
{
    buffer dies = {.memory = test_memory()}, list = {.memory = test_memory()};

    for (int index = 0; index < 5000; index++) {
        buffer_string(&dies, ".b8 5, 0, 0, 0, 0\n");
        buffer_string(&list, ".b64 begin\n.b64 end\n.b16 0\n");
    }
    buffer_string(&dies, ".b8 4\n");
    buffer_string(&list, ".b64 0, 0");
    const char *text = replaced(replaced(sound, ".b8 4\n", buffer_text(&dies)),
                                ".b64 0, 0 // end of locations", buffer_text(&list));

    assert_contains(faults_in(text, PTX_ERROR_LIMIT), "the DIEs share so much");
}
END_TEST

static ptx_status check_with(const ptx_allocator *allocator, void *context)
{
    const char *text = context;
    ptx_module *module;
    ptx_diagnostics *list = NULL;
    ptx_status status = ptx_parse(
        text, strlen(text),
        &(ptx_module_options){.size = sizeof(ptx_module_options), .allocator = allocator}, &module);

    if (status == PTX_OK)
        status = ptx_diagnostics_new(allocator, &list);
    if (status == PTX_OK)
        status = ptx_check_dwarf(module, list);
    ptx_diagnostics_free(list);
    ptx_module_free(module);
    return status == PTX_ERROR_INPUT ? PTX_OK : status;
}

START_TEST(running_out_of_memory_is_an_error_and_leaks_nothing)
{
    fail_each_allocation(check_with,
                         arena_format(test_memory(), "%s", replaced(sound, "0 // name", "2")));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sound_dwarf_gets_no_word);
    tcase_add_loop_test(tests, one_mistake_gives_one_message_at_its_line, 0, COUNT_OF(cases));
    tcase_add_test(tests, separate_mistakes_are_all_reported);
    tcase_add_test(tests, a_lost_byte_is_found_near_its_place_and_not_only_by_the_length);
    tcase_add_test(tests, a_unit_with_a_wrong_length_still_has_its_values_checked);
    tcase_add_test(tests, dies_that_all_share_one_long_list_are_refused);
    tcase_add_test(tests, running_out_of_memory_is_an_error_and_leaks_nothing);
}
