/* ptx_link(). tests/cli/link_test.sh has the rules. */
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "link";

static const char caller[] = TEST_HEADER ".extern .func f(); .global .u32 n; .file 1 \"a.cu\"\n"
                                         ".entry k() { .loc 1 1 1\n call f; }\n";
static const char callee[] = TEST_HEADER ".global .u32 n; .visible .func f() { ret; }\n";

START_TEST(a_module_linked_alone_stays_valid_and_keeps_its_instructions)
{
    glob_t files = corpus_files();

    for (size_t index = 0; index < files.gl_pathc; index++) {
        ptx_module *modules[2] = {parse_file(files.gl_pathv[index])};
        size_t counts[2] = {0, 0};
        ptx_diagnostics *errors;

        assert_ok(ptx_link(&(ptx_link_input){modules[0], "a"}, 1, NULL, &modules[1], NULL));
        assert_ok(ptx_check(modules[1], NULL, &errors, NULL));
        ck_assert_msg(ptx_diagnostics_error_count(errors) == 0, "%s", render_diagnostics(errors));
        ptx_diagnostics_free(errors);
        for (size_t side = 0; side < 2; side++) {
            const ptx_node root = ptx_module_root(modules[side]);

            for (ptx_node node = root; node.id; node = ptx_walk_next(modules[side], root, node))
                counts[side] += ptx_node_kind_of(modules[side], node) == PTX_NODE_INSTRUCTION;
            ptx_module_free(modules[side]);
        }
        ck_assert_uint_eq(counts[0], counts[1]);
    }
    globfree(&files);
}
END_TEST

START_TEST(errors_name_their_inputs_and_outlive_them)
{
    ptx_module *module = parse_text(callee), *linked;
    const ptx_link_input inputs[] = {{module, "first"}, {module, "second"}};
    ptx_diagnostics *errors;

    ck_assert_int_eq(ptx_link(inputs, 2, NULL, &linked, &errors), PTX_ERROR_CONFLICT);
    ck_assert_ptr_null(linked);
    ptx_module_free(module);

    const ptx_diagnostic *error = ptx_diagnostics_at(errors, 0);

    ck_assert_str_eq(ptx_diagnostic_source_file(error), "second");
    ck_assert_str_eq(ptx_diagnostic_source_file(ptx_diagnostic_next_note(error)), "first");
    ptx_diagnostics_free(errors);
}
END_TEST

START_TEST(inputs_that_are_no_modules_are_refused)
{
    static const struct {
        const char *text;
        ptx_status status;
    } cases[] = {{"", PTX_ERROR_INPUT},
                 {TEST_HEADER "}", PTX_ERROR_SYNTAX},
                 {TEST_HEADER ".extern .align 16 .b8 nowhere[];", PTX_ERROR_INPUT},
                 {".version 1.4\n.target sm_10\n@@DWARF .byte 1\n", PTX_ERROR_INPUT},
                 {TEST_HEADER ".section .debug_info { .b32 99 }", PTX_ERROR_INPUT}};
    ptx_module *module, *linked;

    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        assert_ok(ptx_parse(cases[index].text, strlen(cases[index].text), NULL, &module));
        ck_assert_int_eq(ptx_link(&(ptx_link_input){module, "a"}, 1, NULL, &linked, NULL),
                         cases[index].status);
        ptx_module_free(module);
    }
    ck_assert_int_eq(ptx_link(NULL, 0, NULL, &linked, NULL), PTX_ERROR_ARGUMENT);
}
END_TEST

static ptx_status link_two(const ptx_allocator *allocator, void *context)
{
    static const char *const only[] = {"k"};
    const ptx_module_options parsing = {.size = sizeof parsing, .allocator = allocator};
    const ptx_link_options options = {sizeof options, only, 1};
    ptx_module *first, *linked = NULL;
    ptx_diagnostics *errors = NULL;
    ptx_status status = ptx_parse(caller, strlen(caller), &parsing, &first);

    if (status == PTX_OK)
        status = ptx_link((ptx_link_input[]){{first, "a"}, {context, "b"}}, 2, &options, &linked,
                          &errors);
    ptx_diagnostics_free(errors);
    ptx_module_free(linked);
    ptx_module_free(first);
    return status;
}

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    ptx_module *second = parse_text(callee);

    fail_each_allocation(link_two, second);
    ptx_module_free(second);
    second = parse_file("tests/ptx-corpus/hand-dwarf5.ptx");
    fail_each_allocation(link_two, second);
    ptx_module_free(second);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_module_linked_alone_stays_valid_and_keeps_its_instructions);
    tcase_add_test(tests, errors_name_their_inputs_and_outlive_them);
    tcase_add_test(tests, inputs_that_are_no_modules_are_refused);
    tcase_add_test(tests, a_failed_allocation_is_reported_and_leaks_nothing);
}
