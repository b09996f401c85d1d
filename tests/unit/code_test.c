/* The decoded form and its analyses, through the public API. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "code";

#define REGISTERS ".reg .b32 a, b, c; .reg .b64 d; .reg .pred p; .reg .f32 f, g;\n"

typedef struct decoded {
    ptx_module *module;
    ptx_symbols *symbols;
    ptx_program *program;
    ptx_code *code;
} decoded;

/* Decodes the module's last statement. */
static decoded decode(ptx_module *module)
{
    decoded it = {.module = module};

    assert_ok(ptx_symbols_new(module, &it.symbols));
    assert_ok(ptx_program_new(it.symbols, &it.program));
    assert_ok(
        ptx_code_new(it.program, ptx_node_last_child(module, ptx_module_root(module)), &it.code));
    return it;
}

static void release(decoded *it)
{
    ptx_code_free(it->code);
    ptx_program_free(it->program);
    ptx_symbols_free(it->symbols);
    ptx_module_free(it->module);
}

static const char *name_of(const decoded *it, ptx_operand operand)
{
    return ptx_symbol_name(it->symbols, ptx_operand_symbol(it->code, operand));
}

static uint32_t register_named(const decoded *it, const char *name)
{
    uint32_t reg = 0;

    while (strcmp(ptx_symbol_name(it->symbols, ptx_code_register_symbol(it->code, reg)), name) != 0)
        ck_assert_uint_lt(++reg, ptx_code_register_count(it->code));
    return reg;
}

START_TEST(an_instruction_tells_its_operation_modifiers_and_types)
{
    decoded it = decode(parse_body(REGISTERS "ld.global.nc.v2.f32 {f, g}, [d];\n"
                                             "cp.async.wait_all; frobnicate.b32 a;\n"));

    ck_assert_uint_eq(ptx_code_instruction_count(it.code), 3);
    ck_assert_str_eq(ptx_code_operation(it.code, 0), "ld");
    ck_assert_str_eq(ptx_code_modifier_at(it.code, 0, 0), ".global");
    ck_assert_str_eq(ptx_code_modifier_at(it.code, 0, 3), ".f32");
    ck_assert_ptr_null(ptx_code_modifier_at(it.code, 0, 4));
    ck_assert(ptx_code_has_modifier(it.code, 0, ".nc"));
    ck_assert(!ptx_code_has_modifier(it.code, 0, ".shared"));
    ck_assert_str_eq(ptx_code_type_at(it.code, 0, 0), ".f32");
    ck_assert_ptr_null(ptx_code_type_at(it.code, 0, 1));
    ck_assert_int_eq(ptx_code_space_at(it.code, 0, 0), PTX_SPACE_GLOBAL);
    ck_assert_uint_eq(ptx_code_vector_length(it.code, 0), 2);
    ck_assert_uint_eq(ptx_code_effects(it.code, 0), PTX_EFFECT_READS_MEMORY);
    ck_assert_str_eq(ptx_code_operation(it.code, 1), "cp.async.wait_all");
    ck_assert_ptr_null(ptx_code_modifier_at(it.code, 1, 0));
    ck_assert_ptr_null(ptx_code_operation(it.code, 2));
    ck_assert(ptx_code_effects(it.code, 2) & PTX_EFFECT_UNKNOWN);
    ck_assert_uint_eq(ptx_code_find(it.code, ptx_code_node(it.code, 1)), 1);
    ck_assert_uint_eq(ptx_code_find(it.code, ptx_module_root(it.module)), PTX_NO_INDEX);
    release(&it);
}
END_TEST

START_TEST(operands_are_resolved_and_evaluated)
{
    decoded it = decode(parse_body(REGISTERS "@!p ld.v2.f32 {f, _}, [d + -2 * 4];\n"
                                             "add.f32 f, missing, 0f3F800000;\n"));
    const ptx_operand guard = ptx_code_guard(it.code, 0);
    const ptx_operand vector = ptx_code_operand_at(it.code, 0, 0);
    const ptx_operand address = ptx_code_operand_at(it.code, 0, 1);
    ptx_constant_kind kind;
    uint64_t bits;

    ck_assert_str_eq(name_of(&it, guard), "p");
    ck_assert_uint_eq(ptx_operand_flags(it.code, guard), PTX_OPERAND_READ | PTX_OPERAND_NEGATED);
    ck_assert_int_eq(ptx_operand_kind_of(it.code, vector), PTX_OPERAND_VECTOR);
    ck_assert_uint_eq(ptx_operand_flags(it.code, ptx_operand_part_at(it.code, vector, 0)),
                      PTX_OPERAND_WRITTEN | PTX_OPERAND_PARTIAL);
    ck_assert_int_eq(ptx_operand_kind_of(it.code, ptx_operand_part_at(it.code, vector, 1)),
                     PTX_OPERAND_SINK);
    ck_assert_uint_eq(ptx_operand_part_at(it.code, vector, 2).id, 0);
    ck_assert_int_eq(ptx_operand_offset(it.code, address), -8);
    ck_assert_str_eq(name_of(&it, ptx_operand_part_at(it.code, address, 0)), "d");
    ck_assert(!ptx_operand_constant(it.code, address, &kind, &bits));
    ck_assert_int_eq(ptx_operand_kind_of(it.code, ptx_code_operand_at(it.code, 1, 1)),
                     PTX_OPERAND_INVALID);
    ck_assert(ptx_operand_constant(it.code, ptx_code_operand_at(it.code, 1, 2), &kind, &bits));
    ck_assert_int_eq(kind, PTX_CONSTANT_F32);
    ck_assert_uint_eq(bits, 0x3F800000);
    release(&it);
}
END_TEST

START_TEST(numbers_out_of_range_give_none)
{
    decoded it = decode(parse_body("ret;\n"));
    const ptx_operand stray = {1000};
    ptx_flow *flow;
    ptx_definitions *definitions;
    ptx_liveness *liveness;
    size_t count = 1;

    assert_ok(ptx_flow_new(it.code, &flow));
    assert_ok(ptx_definitions_new(it.code, &definitions));
    assert_ok(ptx_liveness_new(it.code, &liveness));
    ck_assert_ptr_null(ptx_code_operation(it.code, 1));
    ck_assert_ptr_null(ptx_code_modifier_at(it.code, PTX_NO_INDEX, 0));
    ck_assert_uint_eq(ptx_code_operand_at(it.code, 1, 0).id, 0);
    ck_assert_uint_eq(ptx_code_next_register(it.code, 1, stray).id, 0);
    ck_assert_int_eq(ptx_operand_kind_of(it.code, stray), PTX_OPERAND_NONE);
    ck_assert_uint_eq(ptx_operand_register(it.code, stray), PTX_NO_INDEX);
    ck_assert_ptr_null(ptx_block_successors(it.code, PTX_NO_INDEX, &count));
    ck_assert_uint_eq(count, 0);
    ck_assert(!ptx_flow_dominates(flow, PTX_NO_INDEX, PTX_ENTRY_BLOCK));
    ck_assert_uint_eq(ptx_loop_depth(flow, ptx_flow_innermost_loop(flow, PTX_ENTRY_BLOCK)), 0);
    ck_assert_uint_eq(ptx_definition_read_by(definitions, stray), PTX_NO_INDEX);
    ck_assert_uint_eq(ptx_definition_instruction(definitions, PTX_NO_INDEX), PTX_NO_INDEX);
    ck_assert(!ptx_is_live_after(liveness, 0, PTX_NO_INDEX));
    ck_assert(!ptx_is_live_in(liveness, PTX_ENTRY_BLOCK, PTX_CARRY_FLAG));
    ptx_liveness_free(liveness);
    ptx_definitions_free(definitions);
    ptx_flow_free(flow);
    release(&it);
}
END_TEST

START_TEST(only_a_current_function_with_a_body_is_decoded)
{
    decoded it = decode(parse_body("ret;\n"));
    const ptx_node function = find_node(it.module, PTX_NODE_FUNCTION, 0);
    ptx_code *code;
    ptx_calls *calls;

    ck_assert_int_eq(ptx_code_new(it.program, ptx_code_node(it.code, 0), &code),
                     PTX_ERROR_NOT_FOUND);
    ck_assert_int_eq(ptx_code_new(it.program, (ptx_node){UINT32_MAX}, &code), PTX_ERROR_NOT_FOUND);
    assert_ok(ptx_remove(it.module, ptx_code_node(it.code, 0)));
    ck_assert_int_eq(ptx_code_new(it.program, function, &code), PTX_ERROR_ARGUMENT);
    ck_assert_ptr_null(code);
    ck_assert_int_eq(ptx_calls_new(it.symbols, &calls), PTX_ERROR_ARGUMENT);
    ck_assert_str_eq(ptx_code_operation(it.code, 0), "ret");
    release(&it);
}
END_TEST

static const char nested_loops[] = REGISTERS "mov.b32 a, 0;\n"           /* 0 */
                                             "outer: mov.b32 b, 0;\n"    /* 1 */
                                             "inner: add.s32 b, b, 1;\n" /* 2 */
                                             "setp.lt.s32 p, b, 8;\n"    /* 3 */
                                             "@p bra inner;\n"           /* 4 */
                                             "add.s32 a, a, b;\n"        /* 5 */
                                             "@p bra outer;\n"           /* 6 */
                                             "st.b32 [d], a; ret; trap;\n" /* 7, 8, 9 */;

START_TEST(blocks_dominators_and_loops_follow_the_branches)
{
    decoded it = decode(parse_body(nested_loops));
    const uint32_t outer = ptx_code_block_of(it.code, 1), inner = ptx_code_block_of(it.code, 2);
    const uint32_t latch = ptx_code_block_of(it.code, 5);
    size_t count;
    const uint32_t *successors = ptx_block_successors(it.code, inner, &count);
    ptx_flow *flow;

    ck_assert_uint_eq(count, 2);
    ck_assert_uint_eq(successors[0], latch);
    ck_assert_uint_eq(successors[1], inner);
    ck_assert_uint_eq(ptx_block_first(it.code, inner), 2);
    ck_assert_uint_eq(ptx_block_end(it.code, inner), 5);
    assert_ok(ptx_flow_new(it.code, &flow));
    ck_assert_uint_eq(ptx_flow_order(flow, &count)[0], PTX_ENTRY_BLOCK);
    ck_assert_uint_eq(count, 7);
    ck_assert(!ptx_flow_is_reachable(flow, ptx_code_block_of(it.code, 9)));
    ck_assert(ptx_flow_dominates(flow, outer, latch) && !ptx_flow_dominates(flow, latch, outer));
    ck_assert_uint_eq(ptx_flow_dominator(flow, inner), outer);
    ck_assert_uint_eq(ptx_flow_post_dominator(flow, inner), latch);
    ck_assert_uint_eq(ptx_flow_loop_count(flow), 2);

    const uint32_t loop = ptx_flow_innermost_loop(flow, inner);

    ck_assert_uint_eq(ptx_loop_depth(flow, loop), 2);
    ck_assert_uint_eq(ptx_loop_header(flow, ptx_loop_parent(flow, loop)), outer);
    ptx_flow_free(flow);
    release(&it);
}
END_TEST

START_TEST(a_read_in_a_loop_sees_a_merge_of_two_writes)
{
    decoded it = decode(parse_body(nested_loops));
    ptx_definitions *all;
    size_t count;

    assert_ok(ptx_definitions_new(it.code, &all));

    const uint32_t merge = ptx_definition_read_by(all, ptx_code_operand_at(it.code, 2, 1));
    const uint32_t sum = ptx_definition_made_by(all, ptx_code_operand_at(it.code, 2, 0));
    const uint32_t *inputs = ptx_definition_inputs(all, merge, &count);
    const ptx_operand base = ptx_operand_part_at(it.code, ptx_code_operand_at(it.code, 7, 0), 0);

    ck_assert_int_eq(ptx_definition_kind_of(all, merge), PTX_DEFINITION_MERGE);
    ck_assert_uint_eq(count, 2);
    ck_assert_uint_eq(ptx_definition_instruction(all, inputs[0]), 1);
    ck_assert_uint_eq(inputs[1], sum);
    ck_assert_uint_eq(ptx_definition_readers(all, sum, &count)[0], 3);
    ck_assert_uint_eq(count, 2);
    ck_assert_ptr_nonnull(ptx_definition_merges(all, sum, &count));
    ck_assert_int_eq(ptx_definition_kind_of(all, ptx_definition_read_by(all, base)),
                     PTX_DEFINITION_UNDEFINED);
    ptx_definitions_free(all);
    release(&it);
}
END_TEST

START_TEST(a_result_is_live_at_the_exit_and_a_guarded_write_kills_nothing)
{
    decoded it = decode(parse_text(TEST_HEADER ".func (.reg .b32 r) f(.reg .pred q) {\n" REGISTERS
                                               "mov.b32 r, 1; add.cc.u32 a, r, 1;\n"
                                               "@q addc.u32 r, 2, 2; ret; }\n"));
    const uint32_t r = register_named(&it, "r"), q = register_named(&it, "q");
    ptx_liveness *live;

    assert_ok(ptx_liveness_new(it.code, &live));
    ck_assert(ptx_is_live_in(live, PTX_ENTRY_BLOCK, q) &&
              !ptx_is_live_in(live, PTX_ENTRY_BLOCK, r));
    ck_assert(ptx_is_live_after(live, 1, r) && ptx_is_live_after(live, 3, r));
    ck_assert(!ptx_is_live_after(live, 1, register_named(&it, "a")));
    ck_assert(ptx_is_live_after(live, 1, PTX_CARRY_FLAG));
    ck_assert(!ptx_is_live_after(live, 2, PTX_CARRY_FLAG));
    ptx_liveness_free(live);
    release(&it);
}
END_TEST

/* Liveness by its definition: a search for a read, along paths with no whole write. */
/* NOLINTNEXTLINE(misc-no-recursion): the functions of the test are small. */
static bool finds_read(const ptx_code *code, uint32_t block, uint32_t from, uint32_t reg,
                       bool *seen)
{
    size_t count;
    const uint32_t *successors = ptx_block_successors(code, block, &count);

    for (uint32_t at = from; at < ptx_block_end(code, block); at++) {
        bool kills = false;

        PTX_FOR_EACH_REGISTER(operand, code, at) {
            const uint32_t flags = ptx_operand_flags(code, operand);

            if (ptx_operand_register(code, operand) != reg)
                continue;
            if (flags & PTX_OPERAND_READ)
                return true;
            kills |= !(flags & PTX_OPERAND_PARTIAL);
        }
        if (kills)
            return false;
    }
    for (size_t index = 0; index < count; index++) {
        const uint32_t next = successors[index];

        if (!seen[next] && (seen[next] = true) &&
            finds_read(code, next, ptx_block_first(code, next), reg, seen))
            return true;
    }
    return false;
}

enum {
    RANDOM_LENGTH = 120,
    RANDOM_REGISTERS = 100 /* more than one batch */
};

static ptx_module *random_function(uint64_t seed)
{
    char text[RANDOM_LENGTH * 64] = ".reg .b32 r<100>; .reg .pred p;\n";

    for (unsigned line = 0; line < RANDOM_LENGTH; line++) {
        const char *guard = random_below(&seed, 3) ? "" : "@p ";
        const unsigned a = random_below(&seed, RANDOM_REGISTERS);
        const unsigned b = random_below(&seed, RANDOM_REGISTERS);

        if (random_below(&seed, 6))
            snprintf(strchr(text, 0), 64, "L%u: %smov.b32 r%u, r%u;\n", line, guard, a, b);
        else
            snprintf(strchr(text, 0), 64, "L%u: %sbra L%u;\n", line, guard, a);
    }
    return parse_body(text);
}

START_TEST(liveness_agrees_with_a_search_of_the_paths)
{
    decoded it = decode(random_function((uint64_t)_i));
    ptx_liveness *live;
    unsigned wrong = 0, alive = 0;

    assert_ok(ptx_liveness_new(it.code, &live));
    for (uint32_t at = 0; at < RANDOM_LENGTH; at++) {
        const uint32_t block = ptx_code_block_of(it.code, at);

        for (uint32_t reg = 0; reg < ptx_code_register_count(it.code); reg++) {
            bool seen[2][RANDOM_LENGTH + 4] = {{false}};
            const bool after = finds_read(it.code, block, at + 1, reg, seen[0]);

            alive += after;
            wrong += after != ptx_is_live_after(live, at, reg);
            wrong += at + 1 == ptx_block_end(it.code, block) &&
                     after != ptx_is_live_out(live, block, reg);
            wrong +=
                at == ptx_block_first(it.code, block) &&
                finds_read(it.code, block, at, reg, seen[1]) != ptx_is_live_in(live, block, reg);
        }
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_gt(alive, 0);
    ptx_liveness_free(live);
    release(&it);
}
END_TEST

static const char calling[] =
    TEST_HEADER ".func leaf() { ret; }\n .func other(); .alias other, leaf;\n"
                ".func taken() { ret; }\n .global .u64 table[1] = {taken};\n"
                ".entry k() { .reg .b64 d; call other; call leaf; ld.global.u64 d, [table];\n"
                "shape: .callprototype _ (); call d, (), shape; }\n";

START_TEST(the_call_graph_follows_aliases_and_tells_of_open_calls)
{
    decoded it = decode(parse_text(calling));
    const ptx_symbol none = {0}, k = ptx_symbols_find(it.symbols, none, "k");
    const ptx_symbol leaf = ptx_symbols_find(it.symbols, none, "leaf");
    const ptx_symbol taken = ptx_symbols_find(it.symbols, none, "taken");
    ptx_calls *calls;
    size_t count;

    assert_ok(ptx_calls_new(it.symbols, &calls));
    ck_assert_uint_eq(ptx_calls_callees(calls, k, &count)[0].id, leaf.id);
    ck_assert_uint_eq(count, 1);
    ck_assert_uint_eq(ptx_calls_callers(calls, leaf, &count)[0].id, k.id);
    ck_assert_uint_eq(ptx_calls_site(calls, k, leaf).id, ptx_code_node(it.code, 0).id);
    ck_assert_uint_eq(ptx_calls_site(calls, k, taken).id, 0);
    ck_assert_uint_eq(ptx_calls_open_site(calls, k).id, ptx_code_node(it.code, 3).id);
    ck_assert(ptx_calls_is_address_taken(calls, taken) && !ptx_calls_is_address_taken(calls, leaf));

    const ptx_symbol table = ptx_calls_references(calls, k, &count)[0];

    ck_assert_uint_eq(ptx_calls_references(calls, table, &count)[0].id, taken.id);
    ck_assert_ptr_null(ptx_calls_callees(calls, (ptx_symbol){UINT32_MAX}, &count));
    ptx_calls_free(calls);
    release(&it);
}
END_TEST

static ptx_status analyse_all(const ptx_allocator *allocator, void *context)
{
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    decoded it = {0};
    ptx_calls *calls = NULL;
    ptx_flow *flow = NULL;
    ptx_definitions *definitions = NULL;
    ptx_liveness *liveness = NULL;
    ptx_status status = ptx_parse(calling, strlen(calling), &options, &it.module);

    (void)context;
    status = status ? status : ptx_symbols_new(it.module, &it.symbols);
    status = status ? status : ptx_calls_new(it.symbols, &calls);
    status = status ? status : ptx_program_new(it.symbols, &it.program);
    status = status
                 ? status
                 : ptx_code_new(it.program, find_node(it.module, PTX_NODE_FUNCTION, 3), &it.code);
    status = status ? status : ptx_flow_new(it.code, &flow);
    status = status ? status : ptx_definitions_new(it.code, &definitions);
    status = status ? status : ptx_liveness_new(it.code, &liveness);
    ptx_liveness_free(liveness);
    ptx_definitions_free(definitions);
    ptx_flow_free(flow);
    ptx_calls_free(calls);
    release(&it);
    return status;
}

START_TEST(a_failed_allocation_is_reported_and_leaks_nothing)
{
    fail_each_allocation(analyse_all, NULL);
}
END_TEST

START_TEST(a_function_too_tangled_for_exact_answers_is_refused)
{
    enum {
        COUNT = 24000
    };
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);
    ptx_definitions *definitions;
    ptx_liveness *liveness;

    fprintf(out, REGISTERS ".reg .b32 r<%d>;", COUNT);
    for (int i = 0; i < COUNT; i++)
        fprintf(out, "mov.u32 r%d, 1; @p bra join;\n", i);
    fputs("join:\n", out);
    for (int i = 0; i < COUNT; i++)
        fprintf(out, "add.u32 a, a, r%d;\n", i);
    fclose(out);

    decoded it = decode(parse_body(body));

    ck_assert_int_eq(ptx_definitions_new(it.code, &definitions), PTX_ERROR_LIMIT);
    ck_assert_int_eq(ptx_liveness_new(it.code, &liveness), PTX_ERROR_LIMIT);
    release(&it);
    free(body);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_instruction_tells_its_operation_modifiers_and_types);
    tcase_add_test(tests, operands_are_resolved_and_evaluated);
    tcase_add_test(tests, numbers_out_of_range_give_none);
    tcase_add_test(tests, only_a_current_function_with_a_body_is_decoded);
    tcase_add_test(tests, blocks_dominators_and_loops_follow_the_branches);
    tcase_add_test(tests, a_read_in_a_loop_sees_a_merge_of_two_writes);
    tcase_add_test(tests, a_result_is_live_at_the_exit_and_a_guarded_write_kills_nothing);
    tcase_add_loop_test(tests, liveness_agrees_with_a_search_of_the_paths, 1, 9);
    tcase_add_test(tests, the_call_graph_follows_aliases_and_tells_of_open_calls);
    tcase_add_test(tests, a_failed_allocation_is_reported_and_leaks_nothing);
    tcase_add_test(tests, a_function_too_tangled_for_exact_answers_is_refused);
}
