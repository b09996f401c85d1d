/* <ptx/edit.h>, and the exact printer on what it leaves. */
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "edit";

#define KERNEL(body) ".entry k()\n{\n" body "}\n"

static void assert_text(const ptx_module *module, const char *expected)
{
    assert_prints(module, ptx_module_root(module), PTX_PRINT_EXACT, expected);
}

static ptx_node instruction(const ptx_module *module, size_t index)
{
    return find_node(module, PTX_NODE_INSTRUCTION, index);
}

static ptx_node named(const ptx_module *module, ptx_node_kind kind, const char *text)
{
    for (size_t index = 0;; index++) {
        if (strcmp(ptx_node_text(module, find_node(module, kind, index)), text) == 0)
            return find_node(module, kind, index);
    }
}

/* The edit failed for that reason, and left no trace. */
static void assert_refused(const ptx_module *module, ptx_status status, ptx_status expected,
                           const char *message)
{
    ck_assert_int_eq(status, expected);
    ck_assert_str_eq(ptx_diagnostic_message(ptx_diagnostics_at(ptx_edit_errors(module), 0)),
                     message);
    ck_assert_uint_eq(ptx_module_revision(module), 0);

    const char *text = ptx_module_text(module, NULL);
    ptx_module *fresh = parse_text(text);
    ck_assert_uint_eq(ptx_module_node_limit(module), ptx_module_node_limit(fresh));
    ck_assert(ptx_node_equal(module, ptx_module_root(module), fresh, ptx_module_root(fresh)));
    assert_text(module, text);
    ptx_module_free(fresh);
}

START_TEST(an_inserted_statement_is_canonical_among_untouched_bytes)
{
    ptx_module *module = parse_text(KERNEL("\tbar.sync \t0; // wait\n\n\t// done\n\tret ;\n"));
    ptx_node added;

    assert_ok(ptx_insert_text(module, ptx_place_after(module, instruction(module, 0)),
                              "add.s32 %r1,%r2,1; // new\nmembar.gl;", &added));
    ck_assert_str_eq(ptx_node_text(module, added), "add.s32");
    ck_assert_uint_eq(ptx_module_revision(module), 1);
    assert_text(module, KERNEL("\tbar.sync \t0; // wait\n"
                               "    add.s32             %r1, %r2, 1;                    // new\n"
                               "    membar.gl;\n"
                               "\n\t// done\n\tret ;\n"));
    ptx_module_free(module);
}
END_TEST

START_TEST(new_lines_follow_crlf_and_the_mark_stays)
{
    ptx_module *module = parse_text("\xef\xbb\xbf.entry k()\r\n{\r\n  ret; // é\r\n}");

    assert_ok(ptx_insert_text(module, ptx_place_before(module, instruction(module, 0)),
                              "// a\ntrap;", NULL));
    assert_text(module, "\xef\xbb\xbf.entry k()\r\n{\r\n    // a\r\n    trap;\r\n  ret; // é\r\n}");
    ptx_module_free(module);
}
END_TEST

START_TEST(comments_go_where_their_statement_goes)
{
    ptx_module *module = parse_text(KERNEL("  // first\n  trap; // one\n  exit; // two\n  ret;\n"));
    const ptx_node first = instruction(module, 0), second = instruction(module, 1);

    assert_ok(ptx_insert(module, ptx_place_after(module, instruction(module, 2)), first));
    assert_text(module, KERNEL("  exit; // two\n  ret;\n  // first\n  trap; // one\n"));
    assert_ok(ptx_remove(module, second));
    assert_text(module, KERNEL("  ret;\n  // first\n  trap; // one\n"));
    assert_ok(ptx_insert(module, ptx_place_before(module, first), second));
    assert_text(module, KERNEL("  ret;\n  exit; // two\n  // first\n  trap; // one\n"));
    ptx_module_free(module);
}
END_TEST

START_TEST(a_replacement_takes_over_the_comments_unless_it_has_its_own)
{
    ptx_module *module = parse_text(KERNEL("\t// why\n\ttrap; // one\n\texit; // two\n"));

    assert_ok(ptx_replace_text(module, instruction(module, 0), "brkpt;", NULL));
    assert_ok(ptx_replace_text(module, instruction(module, 1), "// mine\nret;", NULL));
    assert_text(module, KERNEL("\t// why\n\tbrkpt; // one\n    // mine\n    ret;\n"));
    ptx_module_free(module);
}
END_TEST

static const struct {
    const char *before;
    ptx_node_kind parent;
    ptx_field field;
    const char *text, *after;
} parts[] = {
    {KERNEL("ret;"), PTX_NODE_INSTRUCTION, PTX_FIELD_GUARD, "!%p", "@!%p ret;"},
    {KERNEL("add a;"), PTX_NODE_INSTRUCTION, PTX_FIELD_OPERAND, "b, 1",
     "add                 a, b, 1;"},
    {".global a;", PTX_NODE_DECLARATION, PTX_FIELD_QUALIFIER, ".align 4 .b8",
     ".global .align 4 .b8 a;"},
    {".global .b8 a;", PTX_NODE_DECLARATION, PTX_FIELD_VARIABLE, "b = 1", ".global .b8 a, b = 1;"},
    {".global .b8 a = {1};", PTX_NODE_VARIABLE, PTX_FIELD_DIMENSION, "[2][]", "a[2][] = {1}"},
    {".global .b8 a[] = {1};", PTX_NODE_VECTOR, PTX_FIELD_ELEMENT, "2, 3", "{1, 2, 3}"},
    {".func f;", PTX_NODE_FUNCTION, PTX_FIELD_RESULTS, "(.reg .b32 r)", ".func (.reg .b32 r) f;"},
    {".func f()", PTX_NODE_FUNCTION, PTX_FIELD_BODY, "{ ret; }", ".func f()\n{\n    ret;\n}"},
    {".func f();", PTX_NODE_PARAMETERS, PTX_FIELD_ELEMENT, ".reg .b32 a", "(.reg .b32 a)"},
    {KERNEL(""), PTX_NODE_FUNCTION, PTX_FIELD_DIRECTIVE, ".maxntid 32",
     ".entry k()\n.maxntid 32\n{\n}"},
    {KERNEL("t: .branchtargets a;"), PTX_NODE_BRANCH_TARGETS, PTX_FIELD_OPERAND, "L<2>",
     "t: .branchtargets a, L<2>;"},
    {".section .s {}", PTX_NODE_SECTION, PTX_FIELD_STATEMENT, "a: .b32 a+4",
     ".section .s\n{\na:\n    .b32 a+4\n}"},
};

START_TEST(text_is_parsed_as_what_its_place_holds)
{
    ptx_module *module = parse_text(parts[_i].before);
    const ptx_node parent = find_node(module, parts[_i].parent, 0);

    assert_ok(ptx_insert_text(module, ptx_place_last(module, parent, parts[_i].field),
                              parts[_i].text, NULL));
    assert_prints(module, parent, PTX_PRINT_CANONICAL, parts[_i].after);
    ptx_module_free(module);
}
END_TEST

START_TEST(malformed_trees_are_refused)
{
    ptx_module *module = parse_text(".func f() {}\n" KERNEL("@p mul a, b * 2, c + 1;\n{ ret; }\n"));
    const ptx_node mul = instruction(module, 0), function = find_node(module, PTX_NODE_FUNCTION, 0);
    const ptx_node inner = find_node(module, PTX_NODE_BLOCK, 2),
                   body = ptx_node_parent(module, inner);
    const ptx_node b = named(module, PTX_NODE_NAME, "b");

    assert_refused(module, ptx_insert(module, ptx_place_before(module, function), mul),
                   PTX_ERROR_MALFORMED, "the module can have no instruction as its statement");
    assert_refused(module, ptx_insert(module, ptx_place_before(module, mul), function),
                   PTX_ERROR_MALFORMED, "'.func f() {}' would not read back as this function");
    assert_refused(module,
                   ptx_insert(module, ptx_place_last(module, inner, PTX_FIELD_STATEMENT), body),
                   PTX_ERROR_MALFORMED, "a node cannot be put inside itself");
    assert_refused(module, ptx_remove(module, b), PTX_ERROR_MALFORMED, "the binary needs its left");
    assert_refused(module,
                   ptx_insert_text(module, ptx_place_last(module, mul, PTX_FIELD_GUARD), "q", NULL),
                   PTX_ERROR_MALFORMED, "the instruction can have only one guard");
    assert_refused(module, ptx_replace(module, b, named(module, PTX_NODE_BINARY, "+")),
                   PTX_ERROR_MALFORMED,
                   "'@p mul              a, c + 1 * 2;' would not read back as this instruction");
    assert_refused(
        module, ptx_set_text(module, b, "x; trap"), PTX_ERROR_MALFORMED,
        "'@p mul              a, x; trap * 2, c+1;' would not read back as this instruction");
    assert_refused(module, ptx_set_text(module, inner, "x"), PTX_ERROR_MALFORMED,
                   "the block has no text");
    ptx_module_free(module);
}
END_TEST

START_TEST(bad_arguments_and_bad_text_are_refused)
{
    ptx_module *module = parse_text(KERNEL("ret;\n"));
    const ptx_node root = ptx_module_root(module), ret = instruction(module, 0);
    const ptx_place place = ptx_place_before(module, ret);
    ptx_node made = ret;

    assert_refused(module, ptx_insert_text(module, place, "trap; add a b;", &made),
                   PTX_ERROR_SYNTAX, "expected ',' or ';', found 'b'");
    ck_assert_uint_eq(made.id, 0);
    assert_refused(module, ptx_insert_text(module, place, "// only", NULL), PTX_ERROR_SYNTAX,
                   "the text holds no statement");
    assert_refused(module, ptx_remove(module, (ptx_node){9999}), PTX_ERROR_ARGUMENT,
                   "the module has no node 9999");
    assert_refused(module, ptx_remove(module, root), PTX_ERROR_ARGUMENT,
                   "the node has no parent to leave");
    assert_refused(module, ptx_replace_text(module, root, "", NULL), PTX_ERROR_ARGUMENT,
                   "the place has no parent in this module");
    assert_refused(
        module, ptx_insert_text(module, (ptx_place){root, PTX_FIELD_STATEMENT, ret}, "", NULL),
        PTX_ERROR_ARGUMENT, "the place is before a node that is no statement of this module");
    assert_refused(module, ptx_set_span(module, ret, (ptx_span){0, 99}), PTX_ERROR_ARGUMENT,
                   "bytes 0 to 99 are not in the parsed text");
    assert_ok(ptx_remove(module, ret));
    ck_assert_uint_eq(ptx_diagnostics_count(ptx_edit_errors(module)), 0);
    ptx_module_free(module);
}
END_TEST

START_TEST(a_module_with_syntax_errors_is_not_edited)
{
    const char text[] = KERNEL("ret;\nadd a b;\n");
    ptx_module *broken, *sound = parse_text("");
    ptx_node copy;

    assert_ok(ptx_parse(text, strlen(text), NULL, &broken));
    ck_assert_int_eq(ptx_remove(broken, instruction(broken, 0)), PTX_ERROR_SYNTAX);
    ck_assert_int_eq(ptx_clone(sound, broken, find_node(broken, PTX_NODE_FUNCTION, 0), &copy),
                     PTX_ERROR_SYNTAX);
    assert_ok(ptx_clone(sound, broken, instruction(broken, 0), &copy));
    ptx_module_free(broken);
    ptx_module_free(sound);
}
END_TEST

START_TEST(blocks_nest_up_to_the_limit)
{
    ptx_module *module = parse_text(KERNEL(""));
    ptx_node block = find_node(module, PTX_NODE_BLOCK, 0);

    for (int depth = 1; depth < PTX_MAX_BLOCK_DEPTH; depth++)
        assert_ok(ptx_insert_text(module, ptx_place_last(module, block, PTX_FIELD_STATEMENT), "{}",
                                  &block));
    ck_assert_int_eq(
        ptx_insert_text(module, ptx_place_last(module, block, PTX_FIELD_STATEMENT), "{}", NULL),
        PTX_ERROR_LIMIT);
    ptx_module_free(module);
}
END_TEST

START_TEST(a_node_can_replace_one_that_holds_it)
{
    ptx_module *module = parse_text(KERNEL("mov a, -(b);\n"));
    const ptx_node outer = find_node(module, PTX_NODE_UNARY, 0);

    assert_ok(ptx_replace(module, outer, named(module, PTX_NODE_NAME, "b")));
    assert_text(module, KERNEL("mov                 a, b;\n"));
    assert_prints(module, outer, PTX_PRINT_CANONICAL, "-(b)");
    ptx_module_free(module);
}
END_TEST

START_TEST(a_prototype_gets_its_semicolon_when_a_directive_follows)
{
    ptx_module *module = parse_text(".extern .func f()\n");

    assert_ok(ptx_insert_text(module,
                              ptx_place_last(module, ptx_module_root(module), PTX_FIELD_STATEMENT),
                              ".pragma \"nounroll\";", NULL));
    assert_text(module, ".extern .func f();\n.pragma \"nounroll\";\n");
    ptx_module_free(module);
}
END_TEST

START_TEST(an_unknown_directive_ends_its_line)
{
    ptx_module *module = parse_text(KERNEL("trap; ret;\n"));

    assert_ok(ptx_replace_text(module, instruction(module, 0), ".future 1", NULL));
    assert_text(module, KERNEL(".future 1 \nret;\n"));
    ptx_module_free(module);
}
END_TEST

START_TEST(a_clone_outlives_the_module_that_it_came_from)
{
    ptx_module *from = parse_text(".func f() { ret; } // gone\n"),
               *module = parse_text(".version 8.0");
    ptx_node copy;

    assert_ok(ptx_clone(module, from, find_node(from, PTX_NODE_FUNCTION, 0), &copy));
    ptx_module_free(from);
    assert_ok(ptx_insert(
        module, ptx_place_last(module, ptx_module_root(module), PTX_FIELD_STATEMENT), copy));
    assert_text(module, ".version 8.0\n\n.func f()\n{\n    ret;\n}\n");
    ck_assert_uint_eq(ptx_node_span(module, copy).end, 0);
    ptx_module_free(module);
}
END_TEST

START_TEST(diagnostics_point_at_a_span_that_was_set)
{
    ptx_module *module = parse_body("  ret;\n");
    const ptx_span span = ptx_node_span(module, instruction(module, 0));
    ptx_diagnostics *found;
    ptx_node added;

    assert_ok(ptx_replace_text(module, instruction(module, 0), "rte;", &added));
    assert_ok(ptx_set_span(module, added, span));
    ck_assert_uint_eq(ptx_node_at(module, span.start).id, added.id);
    assert_ok(ptx_check(module, NULL, &found, NULL));
    ck_assert_uint_eq(ptx_diagnostics_error_count(found), 1);
    ck_assert_uint_eq(ptx_diagnostic_position(ptx_diagnostics_at(found, 0)).line, 6);
    ptx_diagnostics_free(found);
    ptx_module_free(module);
}
END_TEST

START_TEST(renaming_follows_scopes_and_touches_only_the_names)
{
    ptx_module *module = parse_text(
        ".func f( ) ;\n" KERNEL(".reg .b32%a, %r<3>;\n{ .reg .b32 %a; mov %a,%r2; }\nmov %a,/* x "
                                "*/%r0.h0;\nL: call f;\n") ".section .s { .b64 L+4 }");

    assert_ok(ptx_rename(module, named(module, PTX_NODE_VARIABLE, "%a"), "sum"));
    assert_ok(ptx_rename(module, named(module, PTX_NODE_VARIABLE, "%r"), "%v"));
    const ptx_node swapped[] = {find_node(module, PTX_NODE_FUNCTION, 0),
                                find_node(module, PTX_NODE_LABEL, 0)};
    assert_ok(ptx_rename_all(module, swapped, (const char *[]){"L", "f"}, 2));
    assert_text(module, ".func L( ) ;\n" KERNEL(
                            ".reg .b32 sum, %v<3>;\n{ .reg .b32 %a; mov %a,%v2; }\nmov sum,/* x "
                            "*/%v0.h0;\nf: call L;\n") ".section .s { .b64 f+4 }");
    ptx_module_free(module);
}
END_TEST

START_TEST(a_renaming_that_changes_a_meaning_is_refused)
{
    ptx_module *module =
        parse_text(".global .b32 g;\n" KERNEL(".reg .b32 a, b, r<4>;\nmov a, g; mov r1, %tid.x; "
                                              "mov a, lost;\nt: .branchtargets L<1>;\nL0: ret;\n"));
    const ptx_node a = named(module, PTX_NODE_VARIABLE, "a");

    assert_refused(module, ptx_rename(module, a, "b"), PTX_ERROR_CONFLICT,
                   "'b' would be declared twice");
    assert_refused(module, ptx_rename(module, a, "r3"), PTX_ERROR_CONFLICT,
                   "'r' would be declared twice");
    assert_refused(module, ptx_rename(module, a, "g"), PTX_ERROR_CONFLICT,
                   "'g' would change its meaning");
    assert_refused(module, ptx_rename(module, a, "lost"), PTX_ERROR_CONFLICT,
                   "'lost' would change its meaning");
    assert_refused(module, ptx_rename(module, find_node(module, PTX_NODE_LABEL, 0), "M"),
                   PTX_ERROR_CONFLICT, "'L' would change its meaning");
    assert_refused(module, ptx_rename(module, a, "x.y"), PTX_ERROR_MALFORMED,
                   "'x.y' cannot be the name of a symbol");
    assert_refused(module, ptx_rename(module, named(module, PTX_NODE_NAME, "r1"), "x"),
                   PTX_ERROR_ARGUMENT,
                   "'r1' is one of a range; rename the range through its declaration");
    assert_refused(module, ptx_rename(module, named(module, PTX_NODE_NAME, "%tid"), "x"),
                   PTX_ERROR_ARGUMENT, "'%tid' is a special register");
    assert_refused(module, ptx_rename(module, named(module, PTX_NODE_NAME, "lost"), "x"),
                   PTX_ERROR_NOT_FOUND, "the node names no symbol of the module");
    ptx_module_free(module);
}
END_TEST

static const char *const headers[][2] = {
    {".version\t7.0 // old\n.target  sm_70,debug\n",
     ".version\t8.5 // old\n.target  sm_90a,debug\n"},
    {".version 7.0\n.target debug\n", ".version 8.5\n.target sm_90a, debug\n"},
    {".global .b8 a;\n", ".version 8.5\n.target sm_90a\n.global .b8 a;\n"},
};

START_TEST(retargeting_changes_or_adds_the_header)
{
    ptx_module *module = parse_text(headers[_i][0]);

    assert_refused(module, ptx_retarget(module, "8.5", "sm_90, debug"), PTX_ERROR_MALFORMED,
                   _i == 2 ? "'.target sm_90, debug' would not read back as this target"
                           : "'.target sm_90, debug, debug' would not read back as this target");
    assert_ok(ptx_retarget(module, "8.5", "sm_90a"));
    assert_text(module, headers[_i][1]);
    ptx_module_free(module);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_inserted_statement_is_canonical_among_untouched_bytes);
    tcase_add_test(tests, new_lines_follow_crlf_and_the_mark_stays);
    tcase_add_test(tests, comments_go_where_their_statement_goes);
    tcase_add_test(tests, a_replacement_takes_over_the_comments_unless_it_has_its_own);
    tcase_add_loop_test(tests, text_is_parsed_as_what_its_place_holds, 0,
                        sizeof parts / sizeof *parts);
    tcase_add_test(tests, malformed_trees_are_refused);
    tcase_add_test(tests, bad_arguments_and_bad_text_are_refused);
    tcase_add_test(tests, a_module_with_syntax_errors_is_not_edited);
    tcase_add_test(tests, blocks_nest_up_to_the_limit);
    tcase_add_test(tests, a_node_can_replace_one_that_holds_it);
    tcase_add_test(tests, a_prototype_gets_its_semicolon_when_a_directive_follows);
    tcase_add_test(tests, an_unknown_directive_ends_its_line);
    tcase_add_test(tests, a_clone_outlives_the_module_that_it_came_from);
    tcase_add_test(tests, diagnostics_point_at_a_span_that_was_set);
    tcase_add_test(tests, renaming_follows_scopes_and_touches_only_the_names);
    tcase_add_test(tests, a_renaming_that_changes_a_meaning_is_refused);
    tcase_add_loop_test(tests, retargeting_changes_or_adds_the_header, 0,
                        sizeof headers / sizeof *headers);
}
