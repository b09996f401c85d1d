/* The framework, and what holds for every rule. tests/lint has the cases of single rules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "lint";

#define UNDECLARED ".loc 7 1 1"
#define DIVISION ".reg .b64 x; mov.u64 x, %clock64; div.u64 x, x, x;"

static ptx_rule_set *rules_with(const char *selector, ptx_rule_level level)
{
    ptx_rule_set *rules;

    assert_ok(ptx_rule_set_new(NULL, &rules));
    assert_ok(ptx_rule_set_change(rules, selector, level));
    return rules;
}

/* Each diagnostic as "line:severity:rule ". Frees the module and the set. */
static void assert_findings(ptx_module *module, const ptx_check_options *options,
                            ptx_rule_set *rules, const char *expected)
{
    ptx_diagnostics *list;
    const ptx_diagnostic *finding;
    char text[512] = "";
    size_t length = 0;

    assert_ok(ptx_lint(module, options, rules, &list, NULL));
    ptx_module_free(module);
    ptx_rule_set_free(rules);
    for (size_t i = 0; (finding = ptx_diagnostics_at(list, i)) && length < sizeof text; i++) {
        const char *rule = ptx_diagnostic_rule(finding);

        length += (size_t)snprintf(text + length, sizeof text - length, "%s%u:%c:%s", i ? " " : "",
                                   ptx_diagnostic_position(finding).line,
                                   ptx_diagnostic_severity(finding) == PTX_ERROR ? 'E' : 'W',
                                   rule ? rule : "");
    }
    ck_assert_str_eq(text, expected);
    ptx_diagnostics_free(list);
}

static const char *header_for(const char *example)
{
    return strncmp(example, ".version", strlen(".version")) == 0 ? "" : TEST_HEADER;
}

static ptx_diagnostics *lint_example(const ptx_rule *rule, const char *example)
{
    ptx_rule_set *rules = rules_with(ptx_rule_name(rule), PTX_RULE_WARN);
    ptx_diagnostics *list;
    char text[4096];

    ck_assert_int_lt(snprintf(text, sizeof text, "%s%s", header_for(example), example),
                     sizeof text);

    ptx_module *module = parse_text(text);

    assert_ok(ptx_lint(module, NULL, rules, &list, NULL));
    ptx_module_free(module);
    ptx_rule_set_free(rules);
    return list;
}

START_TEST(a_bad_example_is_valid_and_gets_only_its_rule)
{
    const ptx_rule *rule = ptx_rule_at((size_t)_i);
    ptx_diagnostics *list = lint_example(rule, ptx_rule_bad_example(rule));

    ck_assert_msg(ptx_diagnostics_count(list) > 0, "%s is silent", ptx_rule_name(rule));
    for (size_t i = 0; i < ptx_diagnostics_count(list); i++)
        ck_assert_msg(ptx_diagnostic_rule(ptx_diagnostics_at(list, i)) == ptx_rule_name(rule),
                      "%s: %s", ptx_rule_name(rule), render_diagnostics(list));
    ptx_diagnostics_free(list);
}
END_TEST

START_TEST(a_good_example_gets_nothing)
{
    const ptx_rule *rule = ptx_rule_at((size_t)_i);
    ptx_diagnostics *list = lint_example(rule, ptx_rule_good_example(rule));

    ck_assert_msg(ptx_diagnostics_count(list) == 0, "%s: %s", ptx_rule_name(rule),
                  render_diagnostics(list));
    ptx_diagnostics_free(list);
}
END_TEST

static size_t finding_count(const ptx_module *module, const ptx_rule_set *rules)
{
    ptx_diagnostics *list;
    size_t count = 0;

    assert_ok(ptx_lint(module, NULL, rules, &list, NULL));
    for (size_t i = 0; i < ptx_diagnostics_count(list); i++)
        count += ptx_diagnostic_rule(ptx_diagnostics_at(list, i)) != NULL;
    ptx_diagnostics_free(list);
    return count;
}

/* Gives each instruction in turn a modifier from a later ISA. */
static void assert_no_new_findings(const ptx_rule *rule, const char *example)
{
    ptx_rule_set *rules = rules_with(ptx_rule_name(rule), PTX_RULE_WARN);
    char text[4096];

    snprintf(text, sizeof text, "%s%s", header_for(example), example);

    ptx_module *module = parse_text(text);
    const ptx_node root = ptx_module_root(module);
    const size_t before = finding_count(module, rules);

    assert_ok(ptx_retarget(module, "9.9", NULL));
    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        if (ptx_node_kind_of(module, node) != PTX_NODE_INSTRUCTION)
            continue;

        const char *opcode = ptx_node_text(module, node);

        snprintf(text, sizeof text, "%s.future", opcode);
        assert_ok(ptx_set_text(module, node, text));
        ck_assert_msg(finding_count(module, rules) <= before, "%s: %s", ptx_rule_name(rule), text);
        assert_ok(ptx_set_text(module, node, opcode));
    }
    ptx_module_free(module);
    ptx_rule_set_free(rules);
}

START_TEST(an_unknown_modifier_brings_no_new_finding)
{
    const ptx_rule *rule = ptx_rule_at((size_t)_i);

    assert_no_new_findings(rule, ptx_rule_bad_example(rule));
    assert_no_new_findings(rule, ptx_rule_good_example(rule));
}
END_TEST

START_TEST(a_module_without_text_gets_findings_at_its_nodes)
{
    const ptx_rule *rule = ptx_rule_at((size_t)_i);
    ptx_rule_set *rules = rules_with(ptx_rule_name(rule), PTX_RULE_WARN);
    ptx_module *built;
    ptx_diagnostics *list;
    ptx_node copy;
    char text[4096];

    snprintf(text, sizeof text, "%s%s", header_for(ptx_rule_bad_example(rule)),
             ptx_rule_bad_example(rule));

    ptx_module *parsed = parse_text(text);

    assert_ok(ptx_module_new(NULL, &built));
    PTX_FOR_EACH(statement, parsed, ptx_module_root(parsed), PTX_FIELD_STATEMENT) {
        assert_ok(ptx_clone(built, parsed, statement, &copy));
        assert_ok(ptx_insert(
            built, ptx_place_last(built, ptx_module_root(built), PTX_FIELD_STATEMENT), copy));
    }
    assert_ok(ptx_lint(built, NULL, rules, &list, NULL));
    ck_assert_uint_gt(ptx_diagnostics_count(list), 0);
    ck_assert_pstr_eq(ptx_diagnostic_rule(ptx_diagnostics_at(list, 0)), ptx_rule_name(rule));
    ck_assert_uint_ne(ptx_diagnostic_node(ptx_diagnostics_at(list, 0)).id, 0);
    ptx_diagnostics_free(list);
    ptx_rule_set_free(rules);
    ptx_module_free(built);
    ptx_module_free(parsed);
}
END_TEST

static ptx_status lint_everything(const ptx_allocator *allocator, void *text)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *module = NULL;
    ptx_rule_set *rules = NULL;
    ptx_diagnostics *list = NULL;
    ptx_status status = ptx_parse(text, strlen(text), &options, &module);

    if (status == PTX_OK)
        status = ptx_rule_set_new(allocator, &rules);
    if (status == PTX_OK)
        status = ptx_rule_set_change(rules, "all", PTX_RULE_WARN);
    if (status == PTX_OK)
        status = ptx_lint(module, NULL, rules, &list, NULL);
    ck_assert((list != NULL) == (status == PTX_OK));
    ptx_diagnostics_free(list);
    ptx_rule_set_free(rules);
    ptx_module_free(module);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_value)
{
    char text[4096];

    snprintf(text, sizeof text, "// ptx-lint: disable=al,tidiness\n%s%s",
             header_for(ptx_rule_bad_example(ptx_rule_at((size_t)_i))),
             ptx_rule_bad_example(ptx_rule_at((size_t)_i)));
    fail_each_allocation(lint_everything, text);
}
END_TEST

static ptx_status read_suppressions(const ptx_allocator *allocator, void *text)
{
    ptx_suppressions *found;
    const ptx_status status = ptx_suppressions_read(text, strlen(text), allocator, &found);

    ck_assert(status == PTX_OK ? ptx_suppressions_cover(found, "race", 1) : !found);
    ptx_suppressions_free(found);
    return status;
}

START_TEST(reading_a_source_survives_running_out_of_memory)
{
    fail_each_allocation(read_suppressions,
                         (char[]){"a; // ptx-lint: disable=race\n# ptx-lint: disable-file=sync"});
}
END_TEST

START_TEST(names_are_unique_and_groups_adjacent)
{
    for (size_t i = 0; i < ptx_rule_count(); i++) {
        const ptx_rule *rule = ptx_rule_at(i);
        const char *group = ptx_rule_group(rule);

        ck_assert_ptr_eq(ptx_rule_find(ptx_rule_name(rule)), rule);
        ck_assert_ptr_null(ptx_rule_find(group));
        ck_assert_ptr_null(strchr(ptx_rule_summary(rule), '\n'));
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(ptx_rule_group(ptx_rule_at(earlier)), group) == 0)
                ck_assert_str_eq(ptx_rule_group(ptx_rule_at(earlier + 1)), group);
        }
    }
    ck_assert_ptr_null(ptx_rule_at(ptx_rule_count()));
}
END_TEST

START_TEST(a_selector_changes_its_rules_and_no_others)
{
    ptx_rule_set *rules = rules_with("performance", PTX_RULE_DENY);

    assert_ok(ptx_rule_set_change(rules, "local-memory", PTX_RULE_WARN));
    ck_assert_int_eq(ptx_rule_set_change(rules, "local", PTX_RULE_OFF), PTX_ERROR_NOT_FOUND);
    ck_assert_int_eq(ptx_rule_set_change(rules, "all", (ptx_rule_level)3), PTX_ERROR_ARGUMENT);
    ck_assert_int_eq(ptx_rule_set_level(rules, ptx_rule_find("local-memory")), PTX_RULE_WARN);
    ck_assert_int_eq(ptx_rule_set_level(rules, ptx_rule_find("f64-promotion")), PTX_RULE_DENY);
    ck_assert_int_eq(ptx_rule_set_level(rules, ptx_rule_find("wgmma-sync")), PTX_RULE_WARN);
    ck_assert_int_eq(ptx_rule_set_level(rules, ptx_rule_find("unreachable-code")), PTX_RULE_OFF);
    ck_assert_str_eq(ptx_rule_nearest_selector("perfomance"), "performance");
    ck_assert_ptr_null(ptx_rule_nearest_selector("spelling"));
    ptx_rule_set_free(rules);
}
END_TEST

START_TEST(the_level_of_a_rule_is_the_severity_of_its_findings)
{
    const char *body = UNDECLARED "\n" DIVISION;

    assert_findings(parse_body(body), NULL, NULL, "6:W:undeclared-file");
    assert_findings(parse_body(body), NULL, rules_with("all", PTX_RULE_OFF), "");
    assert_findings(parse_body(body), NULL, rules_with("int64-division", PTX_RULE_DENY),
                    "6:W:undeclared-file 7:E:int64-division");
}
END_TEST

#define TWO_FUNCTIONS                                                                              \
    TEST_HEADER ".func f() {\n" DIVISION "\nadd.s32 y, 1, 1;\nadd.s32 z, 1, 1; }\n"                \
                ".func g() {\n" DIVISION "}\n"

START_TEST(rules_leave_out_only_the_functions_with_errors)
{
    const ptx_check_options capped = {.size = sizeof capped, .max_errors = 1};

    assert_findings(parse_text(TWO_FUNCTIONS), NULL, rules_with("performance", PTX_RULE_WARN),
                    "6:E: 7:E: 9:W:int64-division");
    assert_findings(parse_text(TWO_FUNCTIONS), &capped, rules_with("performance", PTX_RULE_WARN),
                    "6:E: 9:W:int64-division");
}
END_TEST

START_TEST(a_syntax_error_is_all_that_is_reported)
{
    static const char text[] = TEST_HEADER "// \xc3\xa9\n.global .b32 = ;\n";
    ptx_module *module;

    assert_ok(ptx_parse(text, strlen(text), NULL, &module));
    assert_findings(module, NULL, NULL, "5:E:");
}
END_TEST

static const struct {
    const char *body, *findings;
} comment_cases[] = {
    {UNDECLARED " // ptx-lint: disable=undeclared-file", ""},
    {UNDECLARED " /*ptx-lint:disable=debug-info*/", ""},
    {UNDECLARED " // ptx-lint: disable=wgmma-sync, all: the linker adds it\r", ""},
    {"// ptx-lint: disable=all\n\n// another comment\n" UNDECLARED, ""},
    {"// ptx-lint: disable=all\n// ptx-lint: disable=wgmma-sync\n" UNDECLARED, ""},
    {".loc\n7 1\n1 // ptx-lint: disable=all", ""},
    {"// ptx-lint: disable=all\n.loc\n7 1\n1", ""},
    {UNDECLARED "\nret;\n// ptx-lint: disable-file=undeclared-file", ""},
    {"// ptx-lint: disable=non-ascii-text for \xcf\x86", ""},
    {UNDECLARED " // ptx-lint: disable=wgmma-sync", "6:W:undeclared-file"},
    {UNDECLARED " // not ptx-lint: disable=all", "6:W:undeclared-file"},
    {"ret; // ptx-lint: disable=all\n" UNDECLARED, "7:W:undeclared-file"},
    {"// ptx-lint: disable=all\nret;\n" UNDECLARED, "8:W:undeclared-file"},
    {UNDECLARED " // ptx-lint: disable=undeclared-fil", "6:W:undeclared-file 6:W:"},
    {"// ptx-lint: disable=", "6:W:"},
    {"/* ptx-lint: allow all */", "6:W:"},
    {"add.s32 y, 1, 1; // ptx-lint: disable=all", "6:E:"},
};

START_TEST(a_comment_suppresses_the_rules_and_lines_that_it_names)
{
    assert_findings(parse_body(comment_cases[_i].body), NULL, NULL, comment_cases[_i].findings);
}
END_TEST

START_TEST(a_finding_notes_its_source_line)
{
    ptx_module *module =
        parse_text(TEST_HEADER ".file 1 \"a.cu\"\n.func f() {\n.loc 1 12 3\n" DIVISION "}");
    ptx_rule_set *rules = rules_with("int64-division", PTX_RULE_WARN);
    ptx_diagnostics *list;

    assert_ok(ptx_lint(module, NULL, rules, &list, NULL));

    const ptx_diagnostic *note = ptx_diagnostic_next_note(ptx_diagnostics_at(list, 0));

    ck_assert_str_eq(ptx_diagnostic_source_file(note), "a.cu");
    ck_assert_uint_eq(ptx_diagnostic_position(note).line, 12);
    ptx_diagnostics_free(list);
    ptx_rule_set_free(rules);
    ptx_module_free(module);
}
END_TEST

void add_tests(TCase *tests)
{
    const int rule_count = (int)ptx_rule_count();

    tcase_add_loop_test(tests, a_bad_example_is_valid_and_gets_only_its_rule, 0, rule_count);
    tcase_add_loop_test(tests, a_good_example_gets_nothing, 0, rule_count);
    tcase_add_loop_test(tests, an_unknown_modifier_brings_no_new_finding, 0, rule_count);
    tcase_add_loop_test(tests, a_module_without_text_gets_findings_at_its_nodes, 0, rule_count);
    tcase_add_loop_test(tests, running_out_of_memory_is_an_error_value, 0, rule_count);
    tcase_add_test(tests, reading_a_source_survives_running_out_of_memory);
    tcase_add_test(tests, names_are_unique_and_groups_adjacent);
    tcase_add_test(tests, a_selector_changes_its_rules_and_no_others);
    tcase_add_test(tests, the_level_of_a_rule_is_the_severity_of_its_findings);
    tcase_add_test(tests, rules_leave_out_only_the_functions_with_errors);
    tcase_add_test(tests, a_syntax_error_is_all_that_is_reported);
    tcase_add_loop_test(tests, a_comment_suppresses_the_rules_and_lines_that_it_names, 0,
                        sizeof comment_cases / sizeof comment_cases[0]);
    tcase_add_test(tests, a_finding_notes_its_source_line);
}
