/* ptx_check(): its verdicts, its options, and its conduct as a library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "check";

static ptx_diagnostics *check_text(const char *text, ptx_check_options options, size_t *dropped)
{
    ptx_module *module;
    ptx_diagnostics *list;

    options.size = sizeof options;
    assert_ok(ptx_parse(text, strlen(text), NULL, &module));
    assert_ok(ptx_check(module, &options, &list, dropped));
    ptx_module_free(module);
    return list;
}

static size_t count_errors(const ptx_module *module)
{
    ptx_diagnostics *list;

    assert_ok(ptx_check(module, NULL, &list, NULL));

    const size_t count = ptx_diagnostics_error_count(list);

    ptx_diagnostics_free(list);
    return count;
}

/* `head`, `count` copies of `line` with its %zu replaced by their index, and `tail`. To free(). */
static char *repeated(const char *head, const char *line, size_t count, const char *tail)
{
    const char *hole = strstr(line, "%zu");
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fputs(head, out);
    for (size_t i = 0; i < count; i++) {
        if (hole)
            fprintf(out, "%.*s%zu%s", (int)(hole - line), line, i, hole + strlen("%zu"));
        else
            fputs(line, out);
    }
    fputs(tail, out);
    fclose(out);
    return text;
}

static void break_lines(char *text)
{
    for (char *mark; (mark = strstr(text, "\\n"));) {
        mark[0] = ' ';
        mark[1] = '\n';
    }
}

START_TEST(gives_the_recorded_verdicts_of_ptxas)
{
    char *table = read_file("tests/conformance/modules.tsv", NULL);
    size_t rows = 0;

    for (char *rest = table, *row; (row = strsep(&rest, "\n")) && *row != '\0'; rows++) {
        const char *verdict = strsep(&row, "\t"), *version = strsep(&row, "\t");
        const char *target = strsep(&row, "\t");
        char text[2048];

        snprintf(text, sizeof text, ".version %s\n.target %s\n.address_size 64\n%s\n", version,
                 target, row);
        break_lines(text);

        ptx_diagnostics *list = check_text(text, (ptx_check_options){0}, NULL);

        if ((ptx_diagnostics_error_count(list) == 0) != (strcmp(verdict, "accept") == 0))
            ck_abort_msg("ptxas would %s: %s\n%s", verdict, row, render_diagnostics(list));
        ptx_diagnostics_free(list);
    }
    ck_assert_uint_gt(rows, 500);
    free(table);
}
END_TEST

START_TEST(compiler_output_is_valid)
{
    glob_t files = corpus_files();

    for (size_t i = 0; i < files.gl_pathc; i++) {
        ptx_module *module = parse_file(files.gl_pathv[i]);

        ck_assert_msg(count_errors(module) == 0, "%s has errors", files.gl_pathv[i]);
        ptx_module_free(module);
    }
    globfree(&files);
}
END_TEST

START_TEST(errors_past_the_cap_are_counted)
{
    const char *const faults[] = {".global .u32 a%zu[];\n", ".global .u32 a%zu b;\n"};
    char *text = repeated(TEST_HEADER, faults[_i], 10, "");
    size_t dropped;
    ptx_diagnostics *list = check_text(text, (ptx_check_options){.max_errors = 3}, &dropped);

    ck_assert_uint_eq(ptx_diagnostics_count(list), 3);
    ck_assert_uint_eq(dropped, 7);
    ck_assert_uint_eq(ptx_diagnostic_position(ptx_diagnostics_at(list, 2)).line, 6);
    ptx_diagnostics_free(list);

    list = check_text(text, (ptx_check_options){0}, &dropped);
    ck_assert_uint_eq(ptx_diagnostics_count(list), 10);
    ck_assert_uint_eq(dropped, 0);
    ptx_diagnostics_free(list);
    free(text);
}
END_TEST

START_TEST(the_cap_does_not_change_what_is_an_error)
{
    size_t dropped;
    ptx_diagnostics *list = check_text(".version 9.9\n.target sm_90\n"
                                       ".entry k() { .reg .b32 %r<2>; bra L;\n"
                                       "mov.u32 %r2, 0; mov.u32 %r1, %novel; }\n",
                                       (ptx_check_options){.max_errors = 1}, &dropped);

    ck_assert_uint_eq(dropped, 2);
    ptx_diagnostics_free(list);
}
END_TEST

/* The verdicts are those of `ptxas -arch`. */
static const struct {
    const char *target, *arch;
    bool assembles;
} devices[] = {
    {"sm_80", "sm_80", true},      {"sm_90", "sm_80", false},    {"sm_86", "compute_80", false},
    {"sm_80", "sm_90a", true},     {"sm_90a", "sm_90", false},   {"sm_90a", "sm_90a", true},
    {"sm_90a", "sm_100a", false},  {"sm_100f", "sm_100", true},  {"sm_100f", "sm_103a", true},
    {"sm_103f", "sm_100f", false}, {"sm_100f", "sm_120", false}, {"sm_101a", "sm_110a", true},
    {"sm_101", "sm_103", true},    {"sm_100a", "sm_100f", false}};

#define TOUCH(name) "st.shared.u8 [" name "], 1;"

/* The verdicts are those of ptxas without -c. */
static const struct {
    const char *target, *arch, *text;
    size_t errors;
} shared_cases[] = {
    {"sm_80", NULL, ".entry k() { .shared .b8 t[49152]; }", 0},
    {"sm_80", NULL, ".entry k() { .shared .b8 t[49153]; }", 1},
    {"sm_80", NULL, ".entry k() { .shared .b8 a[1]; .shared .align 16 .b8 t[49151]; }", 1},
    {"sm_80", NULL, ".entry k() { .shared .align 16 .b8 t[49151]; .shared .b8 a[1]; }", 0},
    {"sm_80", NULL, ".shared .b8 t[80000]; .entry k() { } .entry j() {" TOUCH("t") "}", 1},
    {"sm_80", NULL, ".extern .shared .b8 t[]; .entry k() { .shared .b8 a[49152];" TOUCH("t") "}",
     0},
    {"sm_80", NULL,
     ".shared .b8 t[30000], u[30000]; .entry k() {" TOUCH("t") "} .entry j() {" TOUCH("u") "}", 0},
    {"sm_80", NULL,
     ".func f() { .shared .b8 u[30000]; call f; } .entry k() { .shared .b8 t[30000]; call f; }", 1},
    {"sm_80", NULL,
     ".func f() { .shared .b8 u[80000]; } .global .u64 p = f;"
     ".entry k() { .reg .b64 d; P: .callprototype _ (); ld.global.u64 d, [p]; call d, P; }",
     1},
    {"sm_80", NULL,
     ".entry k() { .shared .align 32768 .b8 t<3>;" TOUCH("t0") TOUCH("t1") TOUCH("t2") "}", 1},
    {"sm_80", NULL, ".visible .func f() { .shared .b8 u[80000]; }", 0},
    {"sm_90", NULL, ".entry k() { .shared .b8 t[80000]; }", 1},
    {"sm_80", "sm_90a", ".entry k() { .shared .b8 t[80000]; }", 0},
    {"sm_90a", NULL, ".entry k() { .shared .b8 t[232448]; }", 0},
    {"sm_90a", NULL, ".entry k() { .shared .b8 t[232449]; }", 1},
    {"sm_120a", NULL, ".entry k() { .shared .b8 t[101377]; }", 1}};

START_TEST(a_kernel_with_its_callees_must_fit_in_shared_memory)
{
    char text[400];

    snprintf(text, sizeof text, ".version 9.0\n.target %s\n.address_size 64\n%s",
             shared_cases[_i].target, shared_cases[_i].text);

    ptx_diagnostics *list =
        check_text(text, (ptx_check_options){.arch = shared_cases[_i].arch}, NULL);
    char *said = render_diagnostics(list);

    ck_assert_msg(ptx_diagnostics_error_count(list) == shared_cases[_i].errors, "%s", said);
    ck_assert(shared_cases[_i].errors == 0 || strstr(said, "static shared memory"));
    free(said);
    ptx_diagnostics_free(list);
}
END_TEST

START_TEST(the_target_must_run_on_the_device)
{
    char text[80];

    snprintf(text, sizeof text, ".version 9.0\n.target %s\n", devices[_i].target);

    ptx_diagnostics *list = check_text(text, (ptx_check_options){.arch = devices[_i].arch}, NULL);

    ck_assert_uint_eq(ptx_diagnostics_error_count(list), !devices[_i].assembles);
    ptx_diagnostics_free(list);
}
END_TEST

START_TEST(syntax_errors_stand_among_the_others_and_outlive_the_module)
{
    ptx_diagnostics *list =
        check_text(".global .u32 a[];\n.global .u32 b c;\n", (ptx_check_options){0}, NULL);
    char *text = render_diagnostics(list);

    ck_assert_uint_eq(ptx_diagnostics_count(list), 2);
    ck_assert_str_eq(ptx_diagnostic_code(ptx_diagnostics_at(list, 0)), "bad-declaration");
    ck_assert_ptr_nonnull(strstr(text, "2 | .global .u32 b c;"));
    free(text);
    ptx_diagnostics_free(list);
}
END_TEST

START_TEST(errors_come_in_the_order_of_the_text)
{
    ptx_diagnostics *list =
        check_text(TEST_HEADER ".func never();\n.global .u32 a[];\n", (ptx_check_options){0}, NULL);

    ck_assert_str_eq(ptx_diagnostic_message(ptx_diagnostics_at(list, 0)),
                     "'never' is never defined");
    ck_assert_uint_eq(ptx_diagnostics_count(list), 2);
    ptx_diagnostics_free(list);
}
END_TEST

START_TEST(an_undeclared_name_is_reported_once_in_each_function)
{
    ptx_module *module = parse_text(TEST_HEADER ".entry a() { bra L; bra L; }\n"
                                                ".entry b() { bra L; bra M; }\n");

    ck_assert_uint_eq(count_errors(module), 3);
    ptx_module_free(module);
}
END_TEST

START_TEST(options_must_name_known_targets_and_versions)
{
    ptx_module *module = parse_body("ret;");
    const ptx_check_options wrong[] = {
        {.size = sizeof *wrong, .target = "sm_74"},  {.size = sizeof *wrong, .target = ""},
        {.size = sizeof *wrong, .arch = "sm_74"},    {.size = sizeof *wrong, .ptx_version = "9.9"},
        {.size = sizeof *wrong, .ptx_version = "8"}, {.size = 0}};

    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        ptx_diagnostics *list;

        ck_assert_int_eq(ptx_check(module, &wrong[i], &list, NULL), PTX_ERROR_ARGUMENT);
        ck_assert_ptr_null(list);
    }
    ck_assert(ptx_target_is_known("sm_100f") && ptx_target_is_known("compute_90a"));
    ck_assert(ptx_version_is_known("1.0") && ptx_version_is_known("9.2"));
    ptx_module_free(module);
}
END_TEST

START_TEST(an_empty_module_lacks_its_header)
{
    ptx_module *module;
    ptx_diagnostics *list;

    assert_ok(ptx_module_new(NULL, &module));
    assert_ok(ptx_check(module, NULL, &list, NULL));
    ck_assert_uint_eq(ptx_diagnostics_error_count(list), 1);
    ck_assert_uint_eq(ptx_diagnostic_position(ptx_diagnostics_at(list, 0)).line, 0);
    ptx_diagnostics_free(list);
    ptx_module_free(module);
}
END_TEST

START_TEST(an_edit_changes_the_verdict)
{
    ptx_module *module = parse_body(".reg .b32 a;\nmov.b32 a, 0;");

    ck_assert_uint_eq(count_errors(module), 0);
    assert_ok(ptx_remove(module, find_node(module, PTX_NODE_DECLARATION, 0)));
    ck_assert_uint_eq(count_errors(module), 1);
    ptx_module_free(module);
}
END_TEST

START_TEST(an_edited_number_is_judged_by_its_new_text)
{
    ptx_module *module = parse_body(".loc 1 2 3\nret;");

    ck_assert_uint_eq(count_errors(module), 0);
    assert_ok(ptx_set_text(module, ptx_node_last_child(module, find_node(module, PTX_NODE_LOC, 0)),
                           "4294967296"));
    ck_assert_uint_eq(count_errors(module), 1);
    ptx_module_free(module);
}
END_TEST

START_TEST(notes_stop_in_a_long_chain_of_inlining)
{
    char *text = repeated(TEST_HEADER ".file 1 \"a.cu\"\n.entry k() {\n.loc 1 1 1\n",
                          ".loc 1 1 1, function_name s, inlined_at 1 1 1\n", 1000,
                          "bra L;\n}\n.section .debug_str { s: .b8 0 }\n");
    ptx_diagnostics *list = check_text(text, (ptx_check_options){0}, NULL);
    const ptx_diagnostic *note = ptx_diagnostics_at(list, 0);
    size_t notes = 0;

    for (; (note = ptx_diagnostic_next_note(note)); notes++)
        ck_assert_str_eq(ptx_diagnostic_source_file(note), "a.cu");
    ck_assert_uint_eq(notes, 16);
    ptx_diagnostics_free(list);
    free(text);
}
END_TEST

START_TEST(hints_end_when_their_budget_is_spent)
{
    char *head = repeated(TEST_HEADER, ".global .u32 known_%zu;\n", 4000, ".entry k() {\n");
    char *text = repeated(head, "bra knwon_%zu;\n", 4000, "}\n");
    ptx_diagnostics *list = check_text(text, (ptx_check_options){0}, NULL);

    ck_assert_uint_eq(ptx_diagnostics_error_count(list), 4000);
    ck_assert_str_eq(ptx_diagnostic_message(ptx_diagnostics_at(list, 0)),
                     "'knwon_0' is not declared; did you mean 'known_0'?");
    ck_assert_str_eq(ptx_diagnostic_message(ptx_diagnostics_at(list, 3999)),
                     "'knwon_3999' is not declared");
    ptx_diagnostics_free(list);
    free(text);
    free(head);
}
END_TEST

static const char *const allocating[] = {
    TEST_HEADER ".global .u32 a b;\n.entry k() { ret }\n",
    ".version 9.9\n.target sm_90\n.novel x;\n.entry k() { novel x; mul .lo.s32 x, x, x; }\n",
    TEST_HEADER
    ".file 1 \"a.cu\"\n"
    ".extern .global .u32 g[];\n.visible .global .u32 g[2][2] = {{1}, {1 / 0}};\n"
    ".global .texref t = {widht = 1};\n.func never();\n"
    ".func f(.param .b32 a);\n.func f(.param .b64 a) { ret; }\n"
    ".func one(.reg .b32 a) { ret; }\n.func two() { ret; }\n"
    ".entry k() {\n.reg .b64 %rd<2>;\n.loc 1 1 1\n"
    ".loc 1 2 1, function_name s, inlined_at 1 1 1\n"
    "T: .calltargets one, two;\ncall %rd1, (%rd0), T;\n"
    "B: .branchtargets L<2>;\nL0: mov.b64 %rd2, conut;\ntcgen05.fence::before_thread_sync;\n}\n"
    ".section .debug_str { s: .b8 256 }\n"};

static ptx_status parse_and_check(const ptx_allocator *allocator, void *context)
{
    const char *text = allocating[*(int *)context];
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *module;
    ptx_diagnostics *list = NULL;
    ptx_status status = ptx_parse(text, strlen(text), &options, &module);

    if (status == PTX_OK)
        status = ptx_check(module, NULL, &list, NULL);
    ck_assert((status == PTX_OK) == (list != NULL));
    ck_assert(!list || ptx_diagnostics_count(list) > 0);
    ptx_diagnostics_free(list);
    ptx_module_free(module);
    return status;
}

START_TEST(each_allocation_may_fail)
{
    fail_each_allocation(parse_and_check, &_i);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, gives_the_recorded_verdicts_of_ptxas);
    tcase_add_test(tests, compiler_output_is_valid);
    tcase_add_loop_test(tests, errors_past_the_cap_are_counted, 0, 2);
    tcase_add_test(tests, the_cap_does_not_change_what_is_an_error);
    tcase_add_loop_test(tests, a_kernel_with_its_callees_must_fit_in_shared_memory, 0,
                        sizeof shared_cases / sizeof *shared_cases);
    tcase_add_loop_test(tests, the_target_must_run_on_the_device, 0,
                        sizeof devices / sizeof *devices);
    tcase_add_test(tests, syntax_errors_stand_among_the_others_and_outlive_the_module);
    tcase_add_test(tests, errors_come_in_the_order_of_the_text);
    tcase_add_test(tests, an_undeclared_name_is_reported_once_in_each_function);
    tcase_add_test(tests, options_must_name_known_targets_and_versions);
    tcase_add_test(tests, an_empty_module_lacks_its_header);
    tcase_add_test(tests, an_edit_changes_the_verdict);
    tcase_add_test(tests, an_edited_number_is_judged_by_its_new_text);
    tcase_add_test(tests, notes_stop_in_a_long_chain_of_inlining);
    tcase_add_test(tests, hints_end_when_their_budget_is_spent);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, sizeof allocating / sizeof *allocating);
}
