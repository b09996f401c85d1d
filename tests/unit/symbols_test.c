/* <ptx/symbols.h>: what names mean, and the values of constants and initialisers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "symbols";

static ptx_module *module;
static ptx_symbols *symbols;

static void resolve(ptx_module *parsed)
{
    module = parsed;
    assert_ok(ptx_symbols_new(module, &symbols));
}

static void release(void)
{
    ptx_symbols_free(symbols);
    ptx_module_free(module);
    symbols = NULL;
    module = NULL;
}

static ptx_symbol global(const char *name)
{
    return ptx_symbols_find(symbols, (ptx_symbol){0}, name);
}

static ptx_symbol local(const char *name)
{
    return ptx_symbols_find(symbols, global("k"), name);
}

/* The symbol of the first operand of an instruction. */
static ptx_symbol operand_of(size_t instruction)
{
    const ptx_node node = find_node(module, PTX_NODE_INSTRUCTION, instruction);

    return ptx_symbol_of(symbols, ptx_node_child(module, node, PTX_FIELD_OPERAND));
}

static uint32_t line_of(ptx_node node)
{
    return node.id ? ptx_module_position(module, ptx_node_span(module, node).start).line : 0;
}

/* In the text of parse_body(), from 1; 0 for no symbol. */
static uint32_t body_line_of(ptx_symbol symbol)
{
    return symbol.id ? line_of(ptx_symbol_declaration(symbols, symbol)) - 5 : 0;
}

static size_t use_count(ptx_symbol symbol)
{
    size_t count;

    ptx_symbol_uses(symbols, symbol, &count);
    return count;
}

START_TEST(reads_the_header)
{
    resolve(parse_text(".version 7.8\n.target sm_80, debug\n.target sm_090\n.address_size 32\n"));
    ck_assert_uint_eq(ptx_symbols_version(symbols), 78);
    ck_assert_str_eq(ptx_symbols_target(symbols), "sm_090");
    ck_assert(ptx_symbols_has_target_option(symbols, "debug"));
    ck_assert(!ptx_symbols_has_target_option(symbols, "texmode_independent"));
    ck_assert_uint_eq(ptx_symbols_address_size(symbols), 32);
    release();

    resolve(parse_text(""));
    ck_assert_uint_eq(ptx_symbols_version(symbols), 0);
    ck_assert_ptr_null(ptx_symbols_target(symbols));
    ck_assert_uint_eq(ptx_symbols_count(symbols), 0);
    release();
}
END_TEST

static const struct {
    const char *body;
    uint32_t lines[3]; /* where the first operand of each instruction is declared */
} scope_cases[] = {
    {".reg .b32 a;\n{ mov.b32 a, 0;\n.reg .b32 a;\nmov.b32 a, 0; }\nmov.b32 a, 0;", {1, 3, 1}},
    {"{ .reg .b32 a; }\nmov.b32 a, 0;\nret;\nret;", {0, 0, 0}},
    {"{ bra L; }\nbra L;\nL: bra L;", {3, 3, 3}},
    {"L:\n{ bra L;\nL: bra L; }\nbra L;", {1, 3, 1}},
    {"bra L;\n{ L: bra L; }\nbra L;", {0, 2, 0}},
    {".reg .b32 %r<8>;\n{ .reg .b32 %r<2>;\nmov.b32 %r1, 0; mov.b32 %r5, 0; }\nmov.b32 %r1, 0;",
     {2, 1, 1}},
    {".reg .b32 %r<2>;\n.reg .b32 %r2;\nmov.b32 %r1, 0; mov.b32 %r2, 0; mov.b32 %r3, 0;",
     {1, 2, 0}},
    {".reg .b32 %r1;\n{ .reg .b32 %r<2>; mov.b32 %r1, 0;\n{ .reg .b32 %r1; mov.b32 %r1, 0; } }\n"
     "mov.b32 %r1, 0;",
     {2, 3, 1}},
};

START_TEST(a_name_means_the_innermost_declaration)
{
    resolve(parse_body(scope_cases[_i].body));
    for (size_t i = 0; i < 3; i++)
        ck_assert_uint_eq(body_line_of(operand_of(i)), scope_cases[_i].lines[i]);
    release();
}
END_TEST

START_TEST(each_element_of_a_range_is_one_symbol)
{
    uint32_t index;

    resolve(parse_body(".reg .b32 %r<2000000000>;\n"
                       "mov.b32 %r7, 0;\n"
                       "{ .reg .b32 %r<8>; mov.b32 %r7, 0; }\n"
                       "mov.b32 %r7, 0;\n"
                       "mov.b32 %r007, 0;\n"
                       "mov.b32 %r1999999999, 0;"));

    const ptx_symbol range = ptx_symbol_range(symbols, operand_of(4), &index);

    ck_assert_uint_eq(index, 1999999999);
    ck_assert_int_eq(ptx_symbol_kind_of(symbols, range), PTX_SYMBOL_RANGE);
    ck_assert_str_eq(ptx_symbol_name(symbols, range), "%r");
    ck_assert_uint_ne(operand_of(0).id, operand_of(1).id);
    ck_assert_uint_eq(operand_of(0).id, operand_of(2).id);
    ck_assert_uint_eq(operand_of(0).id, operand_of(3).id);
    ck_assert_uint_eq(use_count(operand_of(0)), 3);
    ck_assert_uint_eq(use_count(range), 4);
    ck_assert_uint_lt(ptx_symbols_count(symbols), 10);
    release();
}
END_TEST

START_TEST(spellings_of_an_element_agree_in_either_order)
{
    resolve(parse_text(".reg .b32 g<4>;\n"
                       ".entry j { .reg .b32 %r<4>; mov.b32 %r1, 0; mov.b32 g1, 0; }\n"
                       ".entry k { .reg .b32 %r<4>; mov.b32 %r01, 0; mov.b32 %r1, 0;\n"
                       "           mov.b32 g01, 0; }\n"));
    ck_assert_uint_ne(operand_of(0).id, operand_of(2).id);
    ck_assert_uint_eq(operand_of(2).id, operand_of(3).id);
    ck_assert_uint_eq(operand_of(1).id, operand_of(4).id);
    release();
}
END_TEST

START_TEST(the_prefix_of_a_range_may_be_an_element_of_another)
{
    resolve(parse_text(".entry k { .reg .b32 %r<9999>; mov.b32 %r9998, 0;\n"
                       "           .reg .b32 %r9998<2>; mov.b32 %r9998, 0; }\n"));
    ck_assert_uint_ne(operand_of(0).id, 0);
    ck_assert_uint_eq(operand_of(0).id, operand_of(1).id);
    release();
}
END_TEST

START_TEST(describes_variables)
{
    resolve(parse_text(TEST_HEADER ".visible .const .align 64 .v2 .f32 table[][3] = {{}, {}};\n"
                                   ".extern .shared .b8 open[];\n"
                                   ".entry k(.param .u64 .ptr .global .align 16 p) {\n"
                                   "    .reg .pred q; mov.u32 %tid.x, 0;\n}\n"));

    const ptx_symbol table = global("table");

    ck_assert_int_eq(ptx_symbol_space(symbols, table), PTX_SPACE_CONST);
    ck_assert_int_eq(ptx_symbol_linkage(symbols, table), PTX_LINKAGE_VISIBLE);
    ck_assert_str_eq(ptx_symbol_type(symbols, table), ".f32");
    ck_assert_uint_eq(ptx_symbol_vector_length(symbols, table), 2);
    ck_assert_uint_eq(ptx_symbol_size(symbols, table), 48);
    ck_assert_uint_eq(ptx_symbol_alignment(symbols, table), 64);
    ck_assert_uint_eq(ptx_symbol_size(symbols, global("open")), 0);
    ck_assert_uint_eq(ptx_symbol_definition(symbols, global("open")).id, 0);
    ck_assert_int_eq(ptx_symbol_kind_of(symbols, local("p")), PTX_SYMBOL_PARAMETER);
    ck_assert_int_eq(ptx_symbol_space(symbols, local("p")), PTX_SPACE_PARAM);
    ck_assert_uint_eq(ptx_symbol_alignment(symbols, local("p")), 8);
    ck_assert_uint_eq(ptx_symbol_function(symbols, local("q")).id, global("k").id);
    ck_assert_uint_eq(ptx_symbol_size(symbols, local("q")), 1);
    ck_assert_int_eq(ptx_symbol_kind_of(symbols, global("%tid")), PTX_SYMBOL_SPECIAL_REGISTER);
    ck_assert_uint_eq(ptx_symbol_size(symbols, global("%tid")), 16);
    ck_assert_uint_eq(global("q").id, 0);
    release();
}
END_TEST

START_TEST(declarations_and_the_definition_make_one_symbol)
{
    resolve(parse_text(".func f();\n.extern .global .u32 a[];\n"
                       ".entry k() { call f; .func g(); }\n"
                       ".func f() { ret; }\n.visible .global .u32 a[3];\n.alias g, f;\n"));
    ck_assert_uint_eq(line_of(ptx_symbol_declaration(symbols, global("f"))), 1);
    ck_assert_uint_eq(line_of(ptx_symbol_definition(symbols, global("f"))), 4);
    ck_assert_uint_eq(line_of(ptx_symbol_declaration(symbols, global("a"))), 2);
    ck_assert_uint_eq(ptx_symbol_size(symbols, global("a")), 12);
    ck_assert_uint_eq(line_of(ptx_symbol_definition(symbols, global("g"))), 6);
    ck_assert_uint_eq(use_count(global("f")), 2);
    release();
}
END_TEST

START_TEST(lists_uses_in_code_lists_and_sections)
{
    size_t count;

    resolve(parse_text(".section .debug_info { .b64 L1 }\n"
                       ".entry k() { bra L1;\n"
                       "T: .branchtargets L<2>;\n"
                       "L0: L1: ret; }\n"));

    const ptx_node *uses = ptx_symbol_uses(symbols, local("L1"), &count);

    ck_assert_uint_eq(count, 3);
    for (uint32_t i = 0; i < count; i++)
        ck_assert_uint_eq(line_of(uses[i]), i + 1);
    ck_assert_int_eq(ptx_node_kind_of(module, uses[2]), PTX_NODE_NAME_RANGE);
    release();
}
END_TEST

static void assert_uses_follow_the_text(void)
{
    for (ptx_symbol symbol = {1}; symbol.id <= ptx_symbols_count(symbols); symbol.id++) {
        size_t count;
        const ptx_node *uses = ptx_symbol_uses(symbols, symbol, &count);

        for (size_t i = 1; i < count; i++) {
            if (ptx_node_span(module, uses[i - 1]).start > ptx_node_span(module, uses[i]).start)
                ck_abort_msg("the uses of %s are out of order", ptx_symbol_name(symbols, symbol));
        }
    }
}

START_TEST(uses_come_in_the_order_of_the_module)
{
    glob_t files = corpus_files();
    ptx_node inserted;
    size_t count;

    for (size_t index = 0; index < files.gl_pathc; index++) {
        resolve(parse_file(files.gl_pathv[index]));
        assert_uses_follow_the_text();
        release();
    }
    globfree(&files);

    ptx_module *edited = parse_body("L: bra L;");
    const ptx_node branch = find_node(edited, PTX_NODE_INSTRUCTION, 0);

    assert_ok(ptx_insert_text(edited, ptx_place_before(edited, branch), "bra L;", &inserted));
    resolve(edited);
    const ptx_node *uses = ptx_symbol_uses(symbols, local("L"), &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_uint_eq(ptx_node_parent(module, uses[0]).id, inserted.id);
    release();
}
END_TEST

START_TEST(uses_first_asked_for_after_an_edit_are_those_of_before)
{
    ptx_module *parsed = parse_body("L: bra L; bra L;");
    const ptx_node first = find_node(parsed, PTX_NODE_INSTRUCTION, 0);
    const ptx_node target = ptx_node_first_child(parsed, first);
    const ptx_node function = find_node(parsed, PTX_NODE_FUNCTION, 0);
    const size_t earlier_edits = (size_t)_i;
    size_t count;

    if (earlier_edits > 0)
        assert_ok(ptx_insert_text(parsed, ptx_place_after(parsed, first), "bra L;", NULL));
    resolve(parsed);
    const ptx_symbol label = ptx_symbol_of(symbols, target);
    assert_ok(ptx_remove(module, first));
    assert_ok(ptx_remove(module, function));

    ck_assert_uint_eq(ptx_symbol_uses(symbols, label, &count)[0].id, target.id);
    ck_assert_uint_eq(count, 2 + earlier_edits);
    ck_assert_uint_eq(use_count(ptx_symbol_of(symbols, function)), 0);
    ck_assert_uint_eq(ptx_symbols_find(symbols, ptx_symbol_of(symbols, function), "L").id,
                      label.id);
    release();
}
END_TEST

START_TEST(accepts_none_and_foreign_ids)
{
    resolve(parse_body("ret;"));
    for (uint32_t id = 0; id <= 1000; id += 1000) {
        ck_assert_uint_eq(ptx_symbol_of(symbols, (ptx_node){id}).id, 0);
        ck_assert_int_eq(ptx_symbol_kind_of(symbols, (ptx_symbol){id}), PTX_SYMBOL_NONE);
        ck_assert_str_eq(ptx_symbol_name(symbols, (ptx_symbol){id}), "");
        ck_assert_ptr_null(ptx_symbol_type(symbols, (ptx_symbol){id}));
        ck_assert_uint_eq(use_count((ptx_symbol){id}), 0);
        ck_assert_uint_eq(ptx_symbols_source(symbols, (ptx_node){id}, NULL).line, 0);
    }
    release();
}
END_TEST

START_TEST(source_positions_follow_loc_and_inlining)
{
    const char *path;

    resolve(parse_text(".entry j() { .loc 1 5 1 ret; }\n"
                       ".entry k() { ret;\n"
                       ".loc 1 5 1 { L: ret; }\n"
                       ".loc 2 9 3, function_name s, inlined_at 1 5 1\nret;\n"
                       ".loc 1 5 1 }\n"
                       ".file 2 \"b.h\"\n"));

    const ptx_node inlined = find_node(module, PTX_NODE_INSTRUCTION, 3);

    ck_assert_uint_eq(ptx_symbols_loc(symbols, find_node(module, PTX_NODE_INSTRUCTION, 1)).id, 0);
    ck_assert_uint_eq(ptx_symbols_source(symbols, find_node(module, PTX_NODE_LABEL, 0), &path).line,
                      5);
    ck_assert_ptr_null(path);
    ck_assert_uint_eq(ptx_symbols_source(symbols, inlined, &path).column, 3);
    ck_assert_str_eq(path, "b.h");
    ck_assert_uint_eq(line_of(ptx_symbols_inlined_at(symbols, ptx_symbols_loc(symbols, inlined))),
                      3);
    release();
}
END_TEST

static ptx_status evaluate(const char *expression, ptx_constant_kind *kind, uint64_t *bits)
{
    char *text = malloc(strlen(expression) + sizeof ".global .b64 a = ;");

    sprintf(text, ".global .b64 a = %s;", expression);

    ptx_module *parsed = parse_text(text);
    const ptx_node value = ptx_node_last_child(parsed, find_node(parsed, PTX_NODE_VARIABLE, 0));
    const ptx_status status = ptx_evaluate(parsed, value, kind, bits);

    ptx_module_free(parsed);
    free(text);
    return status;
}

static const struct {
    const char *text;
    ptx_constant_kind kind; /* 0 if it is not valid */
    uint64_t bits;
} constants[] = {
    {"0x10 + 010 + 0b10 + WARP_SZ", PTX_CONSTANT_S64, 58},
    {"1 + 2 << 3", PTX_CONSTANT_S64, 24},
    {"-7 / 2", PTX_CONSTANT_S64, (uint64_t)-3},
    {"-7 % 4", PTX_CONSTANT_U64, 1},
    {"-8 >> 1", PTX_CONSTANT_S64, (uint64_t)-4},
    {"-8U >> 62", PTX_CONSTANT_U64, 3},
    {"1 << 65", PTX_CONSTANT_S64, 2},
    {"-1 < 1U", PTX_CONSTANT_S64, 0},
    {"~0", PTX_CONSTANT_U64, UINT64_MAX},
    {"(.s64)0x8000000000000000 < 0", PTX_CONSTANT_S64, 1},
    {"(6 & 3 | 8) ^ 1", PTX_CONSTANT_S64, 11},
    {"!0 && (0 || 2)", PTX_CONSTANT_S64, 1},
    {"0 ? 1 : 2U", PTX_CONSTANT_U64, 2},
    {"0f3F800000", PTX_CONSTANT_F32, 0x3F800000},
    {"(3.0 - 1.0) * 2.0 / 4.0", PTX_CONSTANT_F64, 0x3FF0000000000000},
    {"-0d4000000000000000", PTX_CONSTANT_F64, 0xC000000000000000},
    {"0.1", PTX_CONSTANT_F64, 0x3FB999999999999A},
    {"1250e-3", PTX_CONSTANT_F64, 0x3FF4000000000000},
    {"1.0 <= 2.0", PTX_CONSTANT_S64, 1},
    {"1 % 0", 0, 0},
    {"1 + 1.0", 0, 0},
    {"1e999", 0, 0},
    {"a + 1", 0, 0},
};

START_TEST(evaluates_constants)
{
    ptx_constant_kind kind = 0;
    uint64_t bits = 0;

    ck_assert_int_eq(evaluate(constants[_i].text, &kind, &bits),
                     constants[_i].kind ? PTX_OK : PTX_ERROR_INPUT);
    ck_assert_int_eq(kind, constants[_i].kind);
    ck_assert_uint_eq(bits, constants[_i].bits);
}
END_TEST

START_TEST(evaluates_a_deep_expression)
{
    enum {
        DEPTH = 1000
    };
    char text[DEPTH * 4 + 2] = "";
    ptx_constant_kind kind;
    uint64_t bits;
    char *end = text;

    for (size_t i = 0; i < DEPTH; i++)
        end = stpcpy(end, "1+(");
    memset(stpcpy(end, "1"), ')', DEPTH);
    assert_ok(evaluate(text, &kind, &bits));
    ck_assert_uint_eq(bits, DEPTH + 1);
}
END_TEST

static bool log_bytes(void *log, uint64_t offset, const uint8_t *bytes, size_t length)
{
    fprintf(log, "%" PRIu64 ":", offset);
    for (size_t i = 0; i < length; i++)
        fprintf(log, "%02x", bytes[i]);
    return fputc(' ', log) != EOF;
}

static bool log_address(void *log, uint64_t offset, unsigned size, ptx_symbol target,
                        int64_t addend, bool generic, uint64_t mask)
{
    return fprintf(log, "%" PRIu64 ":%u=%s%s%+" PRId64 "&%" PRIx64 " ", offset, size,
                   generic ? "generic " : "", ptx_symbol_name(symbols, target), addend, mask) > 0;
}

static const struct {
    const char *declaration;
    const char *layout; /* NULL if it is not valid */
} initializers[] = {
    {".u16 a[3][2] = {{1, 2}, {}, {-1}}", "0:01000200 8:ffff "},
    {".f32 a[] = {1.0, 0d4000000000000000, 0f3F000000}", "0:0000803f000000400000003f "},
    {".f64 a = 0f3F800000", "0:000000000000f03f "},
    {".v2 .u8 a[2] = {{1, 2}, {3, 0xFF00(0x1234)}}", "0:01020312 "},
    {".u64 a[3] = {7, g + 4, generic(g) + -1}", "0:0700000000000000 8:8=g+4&0 16:8=generic g-1&0 "},
    {".u8 a[2] = {0xFF(g), 0xFF00(g + 1)}", "0:1=g+0&ff 1:1=g+1&ff00 "},
    {".b8 a[2][1099511627776] = {{}, {1}}", "1099511627776:01 "},
    {".u32 a", ""},
    {".u32 a[1] = {1, 2}", NULL},
    {".u64 a = missing", NULL},
};

START_TEST(lays_out_initialisers)
{
    char text[200], *layout;
    size_t length;
    FILE *log = open_memstream(&layout, &length);

    snprintf(text, sizeof text, ".global .u32 g;\n.global %s;", initializers[_i].declaration);
    resolve(parse_text(text));
    ck_assert_int_eq(ptx_symbol_initializer(symbols, global("a"), log_bytes, log_address, log),
                     initializers[_i].layout ? PTX_OK : PTX_ERROR_INPUT);
    fclose(log);
    if (initializers[_i].layout)
        ck_assert_str_eq(layout, initializers[_i].layout);
    free(layout);
    release();
}
END_TEST

static bool refuse_bytes(void *context, uint64_t offset, const uint8_t *bytes, size_t length)
{
    (void)context, (void)offset, (void)bytes, (void)length;
    return false;
}

START_TEST(an_edit_makes_the_table_stale)
{
    resolve(parse_text(".global .u32 a = 1;\n.global .u32 b;\n"));
    ck_assert(ptx_symbols_are_current(symbols));
    ck_assert_int_eq(ptx_symbol_initializer(symbols, global("a"), refuse_bytes, log_address, NULL),
                     PTX_ERROR_WRITE);
    assert_ok(ptx_remove(module, find_node(module, PTX_NODE_DECLARATION, 1)));
    ck_assert(!ptx_symbols_are_current(symbols));
    ck_assert_uint_eq(ptx_symbol_size(symbols, global("b")), 4);
    ck_assert_int_eq(ptx_symbol_initializer(symbols, global("a"), refuse_bytes, log_address, NULL),
                     PTX_ERROR_ARGUMENT);
    release();
}
END_TEST

START_TEST(ranges_of_targets_have_a_limit)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fputs(".entry k() {\n", out);
    for (int i = 0; i < 1100; i++)
        fprintf(out, "L%d: T%d: .branchtargets L<1100>;\n", i, i);
    fputs("}\n", out);
    fclose(out);
    module = parse_text(text);
    ck_assert_int_eq(ptx_symbols_new(module, &symbols), PTX_ERROR_LIMIT);
    ck_assert_ptr_null(symbols);
    free(text);
    release();
}
END_TEST

static ptx_status parse_and_resolve(const ptx_allocator *allocator, void *text)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_status status = ptx_parse(text, strlen(text), &options, &module);

    if (status == PTX_OK)
        status = ptx_symbols_new(module, &symbols);
    release();
    return status;
}

START_TEST(each_allocation_may_fail)
{
    char *text = read_file("tests/ptx-corpus/hand-declarations.ptx", NULL);

    fail_each_allocation(parse_and_resolve, text);
    free(text);
}
END_TEST

#define ADD_CASES(tests, test, cases)                                                              \
    tcase_add_loop_test(tests, test, 0, sizeof(cases) / sizeof *(cases))

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_the_header);
    ADD_CASES(tests, a_name_means_the_innermost_declaration, scope_cases);
    tcase_add_test(tests, each_element_of_a_range_is_one_symbol);
    tcase_add_test(tests, spellings_of_an_element_agree_in_either_order);
    tcase_add_test(tests, the_prefix_of_a_range_may_be_an_element_of_another);
    tcase_add_test(tests, describes_variables);
    tcase_add_test(tests, declarations_and_the_definition_make_one_symbol);
    tcase_add_test(tests, lists_uses_in_code_lists_and_sections);
    tcase_add_test(tests, uses_come_in_the_order_of_the_module);
    tcase_add_loop_test(tests, uses_first_asked_for_after_an_edit_are_those_of_before, 0, 2);
    tcase_add_test(tests, accepts_none_and_foreign_ids);
    tcase_add_test(tests, source_positions_follow_loc_and_inlining);
    ADD_CASES(tests, evaluates_constants, constants);
    tcase_add_test(tests, evaluates_a_deep_expression);
    ADD_CASES(tests, lays_out_initialisers, initializers);
    tcase_add_test(tests, an_edit_makes_the_table_stale);
    tcase_add_test(tests, ranges_of_targets_have_a_limit);
    tcase_add_test(tests, each_allocation_may_fail);
}
