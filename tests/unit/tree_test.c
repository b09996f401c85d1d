/* Walking, cloning and comparing trees, and their spans. */
#include <stdlib.h>
#include <string.h>

#include "ast/link.h"
#include "support/harness.h"

const char test_suite_name[] = "tree";

static void assert_spans(const ptx_module *module, ptx_node node, const char *expected)
{
    const ptx_span span = ptx_node_span(module, node);
    char *text = strndup(ptx_module_text(module, NULL) + span.start, span.end - span.start);

    ck_assert_str_eq(text, expected);
    free(text);
}

static const char sample[] = ".file 1 \"a.cu\" // main\n"
                             ".func (.reg .u32 r) f(.param .align 4 .b8 a[8]) .noreturn\n"
                             "{ .reg .u32 %r<2>, x;\n"
                             "  .loc 1 2 3, function_name s, inlined_at 1 4 5\n"
                             "L : @!p ld .u32 x, [a + (.u64) 4].unified ; }\n"
                             ".section .s { .b8 1, 2 .b32 L + 1 }\n";

static const struct {
    ptx_node_kind kind;
    const char *text;
} first_of_kind[] = {
    {PTX_NODE_FILE, ".file 1 \"a.cu\""},
    {PTX_NODE_STRING, "\"a.cu\""},
    {PTX_NODE_PARAMETERS, "(.reg .u32 r)"},
    {PTX_NODE_PARAMETER, ".reg .u32 r"},
    {PTX_NODE_DIMENSION, "[8]"},
    {PTX_NODE_DIRECTIVE, ".noreturn"},
    {PTX_NODE_DECLARATION, ".reg .u32 %r<2>, x;"},
    {PTX_NODE_LOC, ".loc 1 2 3, function_name s, inlined_at 1 4 5"},
    {PTX_NODE_INLINED_AT, "inlined_at 1 4 5"},
    {PTX_NODE_LABEL, "L :"},
    {PTX_NODE_INSTRUCTION, "@!p ld .u32 x, [a + (.u64) 4].unified ;"},
    {PTX_NODE_UNARY, "!p"},
    {PTX_NODE_MEMBER, "[a + (.u64) 4].unified"},
    {PTX_NODE_ADDRESS, "[a + (.u64) 4]"},
    {PTX_NODE_BINARY, "a + (.u64) 4"},
    {PTX_NODE_CAST, "(.u64) 4"},
    {PTX_NODE_SECTION, ".section .s { .b8 1, 2 .b32 L + 1 }"},
    {PTX_NODE_BYTES, ".b8 1, 2"},
    {PTX_NODE_DATA, ".b32 L + 1"},
};

START_TEST(a_span_runs_from_the_first_token_to_the_last)
{
    ptx_module *module = parse_text(sample);

    for (size_t index = 0; index < COUNT_OF(first_of_kind); index++)
        assert_spans(module, find_node(module, first_of_kind[index].kind, 0),
                     first_of_kind[index].text);
    ptx_module_free(module);
}
END_TEST

START_TEST(the_node_at_an_offset_is_the_innermost)
{
    ptx_module *module = parse_text(sample);

    assert_spans(module, ptx_node_at(module, strstr(sample, "4]") - sample), "4");
    assert_spans(module, ptx_node_at(module, strstr(sample, " + (") - sample), "a + (.u64) 4");
    ck_assert_uint_eq(ptx_node_at(module, strstr(sample, "main") - sample).id,
                      ptx_module_root(module).id);
    ck_assert_uint_eq(ptx_node_at(module, sizeof sample).id, 0);
    ptx_module_free(module);
}
END_TEST

START_TEST(children_are_found_by_field)
{
    ptx_module *module = parse_text(sample);
    const ptx_node declaration = find_node(module, PTX_NODE_DECLARATION, 0);
    const ptx_node variable = ptx_node_child(module, declaration, PTX_FIELD_VARIABLE);

    ck_assert_str_eq(ptx_node_name(module, variable), "%r");
    ck_assert_str_eq(ptx_node_name(module, ptx_node_next(module, variable)), "x");
    ck_assert_uint_eq(ptx_node_next(module, ptx_node_previous_sibling(module, variable)).id, 0);
    ck_assert_uint_eq(ptx_node_child(module, declaration, PTX_FIELD_BODY).id, 0);
    ck_assert_str_eq(ptx_node_name(module, find_node(module, PTX_NODE_FUNCTION, 0)), "f");
    ck_assert(ptx_field_repeats(PTX_NODE_DECLARATION, PTX_FIELD_VARIABLE));
    ck_assert(!ptx_field_repeats(PTX_NODE_PARAMETER, PTX_FIELD_VARIABLE));
    ptx_module_free(module);
}
END_TEST

START_TEST(a_walk_meets_parents_first_and_stays_under_its_root)
{
    ptx_module *module = parse_body("a b, [c + d], e; f;");
    const ptx_node root = find_node(module, PTX_NODE_INSTRUCTION, 0);
    const ptx_node address = find_node(module, PTX_NODE_ADDRESS, 0);
    char met[10] = "";

    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node))
        strncat(met, ptx_node_text(module, node), 1);
    ck_assert_str_eq(met, "ab+cde");
    ck_assert_str_eq(ptx_node_text(module, ptx_walk_skip(module, root, address)), "e");
    ck_assert_uint_eq(ptx_walk_skip(module, root, root).id, 0);
    ptx_module_free(module);
}
END_TEST

START_TEST(no_node_and_a_foreign_id_read_as_nothing)
{
    ptx_module *module = parse_text(sample);
    const ptx_node node = {_i == 0 ? 0 : ptx_module_node_limit(module)};
    size_t count;

    ck_assert_int_eq(ptx_node_kind_of(module, node), PTX_NODE_NONE);
    ck_assert_int_eq(ptx_node_field(module, node), PTX_FIELD_NONE);
    ck_assert_str_eq(ptx_node_name(module, node), "");
    ck_assert_uint_eq(ptx_node_span(module, node).end, 0);
    ck_assert_uint_eq(ptx_node_integer(module, node), 0);
    ptx_node_bytes(module, node, &count);
    ck_assert_uint_eq(count, 0);
    ck_assert_uint_eq(ptx_node_parent(module, node).id | ptx_node_first_child(module, node).id |
                          ptx_node_last_child(module, node).id | ptx_node_next(module, node).id |
                          ptx_node_previous_sibling(module, node).id |
                          ptx_walk_next(module, node, node).id,
                      0);
    ptx_module_free(module);
}
END_TEST

static bool texts_are_equal(const char *text, const char *other_text)
{
    ptx_module *module = parse_text(text), *other = parse_text(other_text);
    const bool equal =
        ptx_node_equal(module, ptx_module_root(module), other, ptx_module_root(other));

    ck_assert(equal ==
              ptx_node_equal(other, ptx_module_root(other), module, ptx_module_root(module)));
    ptx_module_free(module);
    ptx_module_free(other);
    return equal;
}

START_TEST(comparison_ignores_layout_and_nothing_else)
{
    ck_assert(texts_are_equal(".func f{ld.u8 a,[b];}", "/**/.func f\n{ ld .u8 a, [ b ]; //\n}"));
    ck_assert(!texts_are_equal(".func f{op a, b;}", ".func f{op b, a;}"));
    ck_assert(!texts_are_equal(".func f{op a;}", ".func f{op a, a;}"));
    ck_assert(!texts_are_equal(".func f{op 16;}", ".func f{op 0x10;}"));
    ck_assert(!texts_are_equal(".func f{op [a];}", ".func f{op {a};}"));
    ck_assert(!texts_are_equal(".func f{op a;}", ".func f{@a op;}"));
    ck_assert(!texts_are_equal(".func f{{a;} b;}", ".func f{{a; b;}}"));
    ck_assert(!texts_are_equal(".section .s {.b8 0, 1 }", ".section .s {.b8 0, 2 }"));
}
END_TEST

START_TEST(a_clone_is_equal_and_shares_no_node)
{
    ptx_module *module = parse_text(sample);
    const ptx_node function = find_node(module, PTX_NODE_FUNCTION, 0);
    const uint32_t first_new_id = ptx_module_node_limit(module);
    const ptx_node copy = node_clone(module, module, function);

    ck_assert(ptx_node_equal(module, function, module, copy));
    ck_assert_uint_eq(ptx_node_parent(module, copy).id, 0);
    FOR_EACH_DESCENDANT(node, module, copy)
        ck_assert_uint_ge(node.id, first_new_id);
    ptx_module_free(module);
}
END_TEST

START_TEST(a_clone_in_another_module_outlives_the_original)
{
    ptx_module *module = parse_text(sample), *other = parse_text("");
    const ptx_node copy = node_clone(other, module, find_node(module, PTX_NODE_FILE, 0));

    ptx_module_free(module);
    assert_prints(other, copy, PTX_PRINT_EXACT, ".file 1 \"a.cu\"");
    ck_assert_uint_eq(ptx_node_span(other, copy).end, 0);
    ptx_module_free(other);
}
END_TEST

START_TEST(every_kind_and_field_has_a_name)
{
    for (int kind = PTX_NODE_MODULE; kind <= PTX_NODE_APPLY; kind++)
        ck_assert_ptr_nonnull(ptx_node_kind_name(kind));
    for (int field = PTX_FIELD_STATEMENT; field <= PTX_FIELD_BASE; field++)
        ck_assert_ptr_nonnull(ptx_field_name(field));
    ck_assert_ptr_null(ptx_node_kind_name(1000));
    ck_assert_ptr_null(ptx_field_name(1000));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_span_runs_from_the_first_token_to_the_last);
    tcase_add_test(tests, the_node_at_an_offset_is_the_innermost);
    tcase_add_test(tests, children_are_found_by_field);
    tcase_add_test(tests, a_walk_meets_parents_first_and_stays_under_its_root);
    tcase_add_loop_test(tests, no_node_and_a_foreign_id_read_as_nothing, 0, 2);
    tcase_add_test(tests, comparison_ignores_layout_and_nothing_else);
    tcase_add_test(tests, a_clone_is_equal_and_shares_no_node);
    tcase_add_test(tests, a_clone_in_another_module_outlives_the_original);
    tcase_add_test(tests, every_kind_and_field_has_a_name);
}
