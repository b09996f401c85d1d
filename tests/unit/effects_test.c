#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "effects";

#define DECLARATIONS                                                                               \
    ".reg .pred p, q; .reg .b32 a, b, c, d; .reg .b64 x, y; .reg .v2 .b32 v;"                      \
    ".shared .b32 tile[64]; .param .b32 in, out; .func (.param .b32 r) f(.param .b32 s); L: "

typedef struct subject {
    ptx_module *module;
    ptx_symbols *symbols;
    ptx_effects *effects;
    ptx_node instruction;
} subject;

static subject describe(const char *statements)
{
    char body[1024];

    snprintf(body, sizeof body, DECLARATIONS "%s", statements);

    subject made = {.module = parse_body(body)};

    assert_ok(ptx_symbols_new(made.module, &made.symbols));
    assert_ok(ptx_effects_new(made.symbols, &made.effects));
    made.instruction = find_node(made.module, PTX_NODE_INSTRUCTION, 0);
    return made;
}

static void discard(subject *made)
{
    ptx_effects_free(made->effects);
    ptx_symbols_free(made->symbols);
    ptx_module_free(made->module);
}

typedef const ptx_node *list_fn(const ptx_effects *, ptx_node, size_t *);

static void assert_names(const subject *made, list_fn *list, const char *expected)
{
    char names[256] = "";
    size_t count, length = 0;
    const ptx_node *nodes = list(made->effects, made->instruction, &count);

    for (size_t i = 0; i < count; i++)
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? " " : "",
                                   ptx_node_text(made->module, nodes[i]));
    ck_assert_str_eq(names, expected);
}

static const struct {
    const char *instruction, *reads, *writes;
} register_cases[] = {
    {"add.s32 a, b, b;", "b b", "a"},
    {"@!p mov.u32 a, %tid.x;", "p %tid", "a"},
    {"mov.u32 a, tile;", "", "a"},
    {"mov.b64 {a, _}, x;", "x", "a"},
    {"mov.b32 v.x, a;", "a", "v"},
    {"setp.lt.s32 p|q, a, 3;", "a", "p q"},
    {"ld.global.v2.b32 {a, b}, [x+8];", "x", "a b"},
    {"ld.shared.b32 a, tile[b];", "b", "a"},
    {"st.global.b32 [x], a;", "x a", ""},
    {"ld.param.b32 a, [in];", "", "a"},
    {"call (out), f, (in);", "in", "out"},
    {"call (a), f, (b);", "b", "a"},
    {"@p bra L;", "p", ""},
    {"bar.red.popc.u32 a, 0, p;", "p", "a"},
    {"tex.1d.v4.s32.s32 {a, b, c, d}, [x, {a}];", "x a", "a b c d"},
    {"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {a, b, c, d}, x, y, p, 1, 1, 0, 0;",
     "a b c d x y p", "a b c d"},
    {"@p teleport.b32 a, [x];", "p a x", "a x"},
    {"add.s32 a, undeclared, b;", "b", "a"},
};

START_TEST(an_instruction_lists_the_registers_that_it_reads_and_writes)
{
    subject made = describe(register_cases[_i].instruction);

    assert_names(&made, ptx_instruction_reads, register_cases[_i].reads);
    assert_names(&made, ptx_instruction_writes, register_cases[_i].writes);
    discard(&made);
}
END_TEST

static const struct {
    const char *instruction;
    size_t count;
    struct {
        ptx_access access;
        ptx_space space;
        uint32_t size;
    } addresses[3];
} memory_cases[] = {
    {"ld.global.v2.b32 {a, b}, [x];", 1, {{PTX_ACCESS_READ, PTX_SPACE_GLOBAL, 8}}},
    {"st.u8 [x], a;", 1, {{PTX_ACCESS_WRITE, PTX_SPACE_NONE, 1}}},
    {"atom.shared::cta.add.u32 a, [tile], 1;", 1, {{PTX_ACCESS_UPDATE, PTX_SPACE_SHARED, 4}}},
    {"cp.async.cg.shared.global [a], [x], 16;",
     2,
     {{PTX_ACCESS_WRITE, PTX_SPACE_SHARED, 16}, {PTX_ACCESS_READ, PTX_SPACE_GLOBAL, 16}}},
    {"cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes [a], [x], b, [c];",
     3,
     {{PTX_ACCESS_WRITE, PTX_SPACE_SHARED, 0},
      {PTX_ACCESS_READ, PTX_SPACE_GLOBAL, 0},
      {PTX_ACCESS_UPDATE, PTX_SPACE_SHARED, 8}}},
    {"cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [x, {a}], [b];",
     2,
     {{PTX_ACCESS_WRITE, PTX_SPACE_GLOBAL, 0}, {PTX_ACCESS_READ, PTX_SPACE_SHARED, 0}}},
    {"tex.1d.v4.s32.s32 {a, b, c, d}, [x, {a}];", 1, {{PTX_ACCESS_READ, PTX_SPACE_TEX, 0}}},
    {"tcgen05.ld.sync.aligned.32x32b.x1.b32 {a}, [b];", 1, {{PTX_ACCESS_READ, PTX_SPACE_TMEM, 0}}},
    {"prefetch.global.L2 [x];", 0, {{0}}},
};

START_TEST(an_instruction_lists_the_memory_that_it_touches)
{
    subject made = describe(memory_cases[_i].instruction);
    size_t count;
    const ptx_node *nodes = ptx_instruction_addresses(made.effects, made.instruction, &count);

    ck_assert_uint_eq(count, memory_cases[_i].count);
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(ptx_node_kind_of(made.module, nodes[i]), PTX_NODE_ADDRESS);
        ck_assert_int_eq(ptx_operand_access(made.effects, nodes[i]),
                         memory_cases[_i].addresses[i].access);
        ck_assert_int_eq(ptx_address_space(made.effects, nodes[i]),
                         memory_cases[_i].addresses[i].space);
        ck_assert_uint_eq(ptx_address_bytes(made.effects, nodes[i]),
                          memory_cases[_i].addresses[i].size);
    }
    discard(&made);
}
END_TEST

static const struct {
    const char *instruction;
    uint32_t has, lacks;
} effect_cases[] = {
    {"add.s32 a, b, c;", 0, UINT32_MAX},
    {"add.cc.s32 a, b, c;", PTX_EFFECT_WRITES_CARRY, PTX_EFFECT_READS_CARRY},
    {"addc.s32 a, b, c;", PTX_EFFECT_READS_CARRY, PTX_EFFECT_WRITES_CARRY},
    {"ld.b32 a, [x];", PTX_EFFECT_READS_MEMORY, PTX_EFFECT_WRITES_MEMORY | PTX_EFFECT_STATEFUL},
    {"st.volatile.b32 [x], a;", PTX_EFFECT_WRITES_MEMORY | PTX_EFFECT_STATEFUL, PTX_EFFECT_FENCE},
    {"bar.sync 0;", PTX_EFFECT_BARRIER | PTX_EFFECT_ALIGNED | PTX_EFFECT_FENCE, PTX_EFFECT_UNKNOWN},
    {"shfl.sync.idx.b32 a, b, 0, 31, -1;", PTX_EFFECT_COLLECTIVE, PTX_EFFECT_ALIGNED},
    {"cp.async.ca.shared.global [a], [x], 4;", PTX_EFFECT_ASYNC, PTX_EFFECT_BARRIER},
    {"bra L;", PTX_EFFECT_BRANCHES, PTX_EFFECT_CALLS},
    {"call (a), f, (b);", PTX_EFFECT_CALLS | PTX_EFFECT_WRITES_MEMORY, PTX_EFFECT_BRANCHES},
    {"ret;", PTX_EFFECT_RETURNS, PTX_EFFECT_EXITS},
    {"exit;", PTX_EFFECT_EXITS, PTX_EFFECT_RETURNS},
    {"teleport a;", PTX_EFFECT_UNKNOWN | PTX_EFFECT_STATEFUL, PTX_EFFECT_BRANCHES},
    {"add.s32 a;", PTX_EFFECT_UNKNOWN | PTX_EFFECT_WRITES_MEMORY, PTX_EFFECT_EXITS},
};

START_TEST(an_instruction_has_the_effects_of_its_form)
{
    subject made = describe(effect_cases[_i].instruction);
    const uint32_t effects = ptx_instruction_effects(made.effects, made.instruction);

    ck_assert_uint_eq(effects & (effect_cases[_i].has | effect_cases[_i].lacks),
                      effect_cases[_i].has);
    discard(&made);
}
END_TEST

START_TEST(the_uses_of_a_register_tell_writes_from_reads)
{
    subject made = describe("mov.b32 a, 1; st.b32 [x], a; add.s32 a, b, c;");
    const ptx_symbol kernel = ptx_symbols_find(made.symbols, (ptx_symbol){0}, "k");
    size_t count;
    const ptx_node *uses =
        ptx_symbol_uses(made.symbols, ptx_symbols_find(made.symbols, kernel, "a"), &count);

    ck_assert_uint_eq(count, 3);
    ck_assert_int_eq(ptx_operand_access(made.effects, uses[0]), PTX_ACCESS_WRITE);
    ck_assert_int_eq(ptx_operand_access(made.effects, uses[1]), PTX_ACCESS_READ);
    ck_assert_int_eq(ptx_operand_access(made.effects, uses[2]), PTX_ACCESS_WRITE);
    made.instruction = find_node(made.module, PTX_NODE_INSTRUCTION, 2);
    assert_names(&made, ptx_instruction_reads, "b c");
    discard(&made);
}
END_TEST

START_TEST(other_nodes_give_nothing)
{
    subject made = describe("ld.global.b32 a, [x];");
    const ptx_node others[] = {{0}, {UINT32_MAX}, find_node(made.module, PTX_NODE_ADDRESS, 0)};

    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        size_t count = 1;

        ck_assert_uint_eq(ptx_instruction_effects(made.effects, others[i]), 0);
        (void)ptx_instruction_reads(made.effects, others[i], &count);
        ck_assert_uint_eq(count, 0);
    }
    ck_assert_int_eq(ptx_operand_access(made.effects, made.instruction), PTX_ACCESS_NONE);
    ck_assert_uint_eq(ptx_address_bytes(made.effects, made.instruction), 0);
    discard(&made);
    ptx_effects_free(NULL);
}
END_TEST

START_TEST(a_table_outlasts_edits_and_needs_current_symbols)
{
    subject made = describe("add.s32 a, b, c;");
    ptx_effects *later;

    assert_ok(ptx_remove(made.module, made.instruction));
    assert_names(&made, ptx_instruction_reads, "b c");
    ck_assert_int_eq(ptx_effects_new(made.symbols, &later), PTX_ERROR_ARGUMENT);
    ck_assert_ptr_null(later);
    discard(&made);
}
END_TEST

static ptx_status build_table(const ptx_allocator *allocator, void *text)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    subject made = {0};
    ptx_status status = ptx_parse(text, strlen(text), &options, &made.module);

    if (status == PTX_OK)
        status = ptx_symbols_new(made.module, &made.symbols);
    if (status == PTX_OK)
        status = ptx_effects_new(made.symbols, &made.effects);
    discard(&made);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_value)
{
    char *text = read_file("tests/ptx-corpus/clang-mandelbrot.ptx", NULL);

    fail_each_allocation(build_table, text);
    free(text);
}
END_TEST

#define ADD_CASES(test, cases) tcase_add_loop_test(tests, test, 0, sizeof(cases) / sizeof *(cases))

void add_tests(TCase *tests)
{
    ADD_CASES(an_instruction_lists_the_registers_that_it_reads_and_writes, register_cases);
    ADD_CASES(an_instruction_lists_the_memory_that_it_touches, memory_cases);
    ADD_CASES(an_instruction_has_the_effects_of_its_form, effect_cases);
    tcase_add_test(tests, the_uses_of_a_register_tell_writes_from_reads);
    tcase_add_test(tests, other_nodes_give_nothing);
    tcase_add_test(tests, a_table_outlasts_edits_and_needs_current_symbols);
    tcase_add_test(tests, running_out_of_memory_is_an_error_value);
}
