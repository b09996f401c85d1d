/* The names of source files, as compilers spell them in `.file`. */
#include "support/file_name.h"

#include <ptx/build.h>
#include <stdio.h>

#include "support/harness.h"

const char test_suite_name[] = "file_name";

static const struct {
    const char *directive, *path;
} files[] = {
    {"\"/src/caf\\303\\251/\\303\\251.cu\"", "/src/café/é.cu"},
    {"\"gbk/\\326\\320.cu\"", "gbk/\326\320.cu"},
    {"\"/a\\tb\\\\c\\042.cu\"", "/a\tb\\c\".cu"},
    {"\"C:\\\\src\\\\\\303\\251\\\\a.cu\"", "C:\\src\\é\\a.cu"},
    {"\"D:\\\\2024\\\\300\\\\a.cu\"", "D:\\2024\\300\\a.cu"},
    {"\"/caf\\303\\251\" \"\\303\\251.cu\"", "/café/é.cu"},
    {"\"/src\" \"/usr/a.h\"", "/usr/a.h"},
    {"\"C:\\src\" \"D:\\a.h\"", "D:\\a.h"},
    /* No escapes, though they look like some. */
    {"\"C:\\200\\301.cu\"", "C:\\200\\301.cu"},
    {"\"src\\test\\new.cu\"", "src\\test\\new.cu"},
    {"\"\\\\server\\300\\a.cu\"", "\\\\server\\300\\a.cu"},
    {"\"build\\123.cu\"", "build\\123.cu"},
    {"\"a\\000b\\777\"", "a\\000b\\777"},
    {"\"src\\\"", "src\\"},
};

static void assert_first_path(const ptx_module *module, const char *expected)
{
    ptx_symbols *symbols;

    assert_ok(ptx_symbols_new(module, &symbols));
    ck_assert_str_eq(ptx_symbols_file_path(symbols, 1), expected);
    ck_assert_ptr_null(ptx_symbols_file_path(symbols, 2));
    ptx_symbols_free(symbols);
}

START_TEST(a_file_has_its_real_name)
{
    char text[200];

    snprintf(text, sizeof text, TEST_HEADER ".file 1 %s\n", files[_i].directive);
    ptx_module *module = parse_text(text);
    assert_first_path(module, files[_i].path);
    ptx_module_free(module);
}
END_TEST

START_TEST(the_builder_writes_a_name_so_that_it_reads_back)
{
    ptx_module *module = parse_text(TEST_HEADER);
    ptx_builder *builder;

    assert_ok(ptx_builder_new(module, &builder));
    ck_assert_uint_eq(ptx_build_file(builder, files[_i].path), 1);
    ptx_builder_free(builder);
    assert_first_path(module, files[_i].path);
    ptx_module_free(module);
}
END_TEST

static void rejoin(arena *memory, void *context)
{
    static const char *const parts[][3] = {
        {"/src/\\303", "251.cu", "/src/é.cu"},        {"/src/\\344\\270", "255.cu", "/src/中.cu"},
        {"/caf\\303\\251", "251.cu", "/café/251.cu"}, {"/src", "test.cu", "/src/test.cu"},
        {"C:\\\\src\\", "a.cu", "C:\\src\\a.cu"},     {"", "a.cu", "a.cu"},
    };

    (void)context;
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        ck_assert_str_eq(file_name_from_table(memory, parts[index][0], parts[index][1]),
                         parts[index][2]);
}

START_TEST(a_name_that_ptxas_split_within_an_escape_is_put_together)
{
    assert_ok(arena_scratch(NULL, rejoin, NULL));
}
END_TEST

static void compare_names(arena *memory, void *context)
{
    (void)context;
    ck_assert(file_names_agree(memory, "/p/build/../src//./a.cu", "/p/src/a.cu"));
    ck_assert(file_names_agree(memory, "/p/src/a.cu", "../src/a.cu"));
    ck_assert(file_names_agree(memory, "src/a.cu", "C:\\p\\src\\a.cu"));
    ck_assert(!file_names_agree(memory, "/p/build/../a.cu", "build/a.cu"));
    ck_assert(!file_names_agree(memory, "/p/src/a.cu", "/src/a.cu"));
    ck_assert(!file_names_agree(memory, "/p/data.cu", "a.cu"));
    ck_assert(!file_names_agree(memory, "a.cu", ".."));
}

START_TEST(names_agree_however_they_are_spelled)
{
    assert_ok(arena_scratch(NULL, compare_names, NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_file_has_its_real_name, 0, COUNT_OF(files));
    tcase_add_loop_test(tests, the_builder_writes_a_name_so_that_it_reads_back, 0, COUNT_OF(files));
    tcase_add_test(tests, a_name_that_ptxas_split_within_an_escape_is_put_together);
    tcase_add_test(tests, names_agree_however_they_are_spelled);
}
