/* <ptx/build.h> */
#include <stdlib.h>

#include "support/harness.h"

const char test_suite_name[] = "build";

static void build_sample(ptx_builder *out)
{
    ptx_build(out, "// Made by a test.");
    ptx_build(out, ".version 8.0\n.target sm_80\n.address_size 64");
    ptx_build(out, ".global .f64 half = %s;", ptx_build_f64(out, 0.5));
    ptx_build_open(out, ".visible .entry k {");

    const char *limit = ptx_build_parameter(out, ".param .f32 %s", "limit");
    const char *value = ptx_build_register(out, ".f32"), *again = ptx_build_name(out, "$again");

    ptx_build_loc(out, "caf\xc3\xa9 \"1\".cu", 3, 7);
    ptx_build(out, "%s:", again);
    ptx_build_open(out, "{");
    ptx_build(out, "ld.param.f32 %s, [%s];", value, limit);
    ptx_build(out, "add.f32 %s, %s, %s;", ptx_build_register(out, ".f32"), value,
              ptx_build_f32(out, -1));
    ptx_build_close(out);
    ptx_build(out, "bra %s;", again);
    ptx_build_close(out);
    ptx_build_open(out, ".section .debug_str {");
    ptx_build(out, "name:");
    ptx_build_bytes(out, "a name of 18 bytes", 18);
    ptx_build_close(out);
}

static ptx_status build_and_check(const ptx_allocator *allocator, void *expected)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *module;
    ptx_builder *builder = NULL;
    ptx_diagnostics *found = NULL;
    ptx_status status = ptx_module_new(&options, &module);

    if (status == PTX_OK)
        status = ptx_builder_new(module, &builder);
    if (status == PTX_OK) {
        build_sample(builder);
        status = ptx_builder_status(builder);
    }
    if (status == PTX_OK && expected) {
        assert_prints(module, ptx_module_root(module), PTX_PRINT_CANONICAL, expected);
        assert_prints(module, ptx_module_root(module), PTX_PRINT_EXACT, expected);
        assert_ok(ptx_check(module, NULL, &found, NULL));
        ck_assert_uint_eq(ptx_diagnostics_error_count(found), 0);
    }
    ptx_diagnostics_free(found);
    ptx_builder_free(builder);
    ptx_module_free(module);
    return status;
}

START_TEST(a_module_is_built_from_nothing)
{
    char expected[] =
        "// Made by a test.\n"
        ".version 8.0\n"
        ".target sm_80\n"
        ".address_size 64\n"
        ".global .f64 half = 0d3FE0000000000000;\n"
        ".file 1 \"caf\\303\\251 \\0421\\042.cu\"\n"
        "\n"
        ".visible .entry k(\n"
        "    .param .f32 limit\n"
        ")\n"
        "{\n"
        "    .reg .f32 %f32_<2>;\n"
        "    .loc 1 3 7\n"
        "$again_0:\n"
        "    {\n"
        "        ld.param.f32        %f32_0, [limit];\n"
        "        add.f32             %f32_1, %f32_0, 0fBF800000;\n"
        "    }\n"
        "    bra                 $again_0;\n"
        "}\n"
        "\n"
        ".section .debug_str\n"
        "{\n"
        "name:\n"
        "    .b8 97, 32, 110, 97, 109, 101, 32, 111, 102, 32, 49, 56, 32, 98, 121, 116\n"
        "    .b8 101, 115\n"
        "}\n";

    assert_ok(build_and_check(NULL, expected));
}
END_TEST

START_TEST(building_survives_each_failed_allocation)
{
    fail_each_allocation(build_and_check, NULL);
}
END_TEST

START_TEST(fresh_names_and_files_avoid_those_of_a_parsed_module)
{
    ptx_module *module = parse_text(".file 4 \"a.cu\"\n"
                                    ".entry k() { .reg .b32 %b32_7, t_<9>; L_0: ret; }");
    ptx_builder *out;

    assert_ok(ptx_builder_new(module, &out));
    ptx_builder_set_place(out,
                          ptx_place_before(module, find_node(module, PTX_NODE_INSTRUCTION, 0)));
    ck_assert_str_eq(ptx_build_register(out, ".b32"), "%b32_1_0");
    assert_ok(ptx_remove(module, find_node(module, PTX_NODE_DECLARATION, 0)));
    ck_assert_str_eq(ptx_build_register(out, ".b32"), "%b32_1_1");
    assert_prints(module, find_node(module, PTX_NODE_DECLARATION, 0), PTX_PRINT_EXACT,
                  ".reg .b32 %b32_1_<2>;");
    ck_assert_str_eq(ptx_build_name(out, "L"), "L_1");
    ck_assert_str_eq(ptx_build_name(out, "t"), "t__2");
    ck_assert_uint_eq(ptx_build_file(out, "a.cu"), 4);
    ck_assert_uint_eq(ptx_build_file(out, "b.cu"), 5);
    ptx_build(out, ".file 9 \"c.cu\"");
    ck_assert_uint_eq(ptx_build_file(out, "d.cu"), 10);
    ck_assert_uint_eq(ptx_build_file(out, "b.cu"), 5);
    assert_ok(ptx_builder_status(out));
    ptx_builder_free(out);
    ptx_module_free(module);
}
END_TEST

static const char *const complaints[] = {
    "<ptx>: error: 'add.s32' can only stand in a function's body\n",
    "<ptx>: error: the builder has no brace to close\n",
    "<ptx>: error: the builder's place is in no function\n",
};

START_TEST(the_first_failure_sticks)
{
    ptx_module *module = parse_text("");
    ptx_builder *out;

    assert_ok(ptx_builder_new(module, &out));
    ptx_build(out, ".version 8.0");
    if (_i == 0)
        ptx_build(out, "add.s32 a, b, c;");
    else if (_i == 1)
        ptx_build_close(out);
    else
        ptx_build_register(out, ".b32");
    ck_assert_uint_eq(ptx_build(out, ".target sm_80").id, 0);
    ck_assert_str_eq(ptx_build_name(out, "L"), "");
    ck_assert_int_eq(ptx_builder_status(out), _i == 0 ? PTX_ERROR_SYNTAX : PTX_ERROR_ARGUMENT);

    char *shown = render_diagnostics(ptx_edit_errors(module));
    ck_assert_mem_eq(shown, complaints[_i], strlen(complaints[_i]));
    assert_prints(module, ptx_module_root(module), PTX_PRINT_EXACT, ".version 8.0\n");
    free(shown);
    ptx_builder_free(out);
    ptx_module_free(module);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_module_is_built_from_nothing);
    tcase_add_test(tests, building_survives_each_failed_allocation);
    tcase_add_test(tests, fresh_names_and_files_avoid_those_of_a_parsed_module);
    tcase_add_loop_test(tests, the_first_failure_sticks, 0, sizeof complaints / sizeof *complaints);
}
