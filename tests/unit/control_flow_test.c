/* The analyses of src/analysis that follow control flow, against searches that go by the
 * definitions, on random functions. */
#include <stdio.h>
#include <stdlib.h>

#include "analysis/calls/summary.h"
#include "analysis/control.h"
#include "analysis/loops.h"
#include "analysis/unwritten.h"
#include "analyze.h"

const char test_suite_name[] = "control_flow";

enum {
    ROUNDS = 300,
    STATEMENTS = 24,
    REGISTERS = 4,
    MOST_BLOCKS = STATEMENTS + 4,
    LADDER_RUNGS = 2000
};

static void write_statement(FILE *out, uint64_t *seed)
{
    const uint32_t kind = random_below(seed, 12);
    const uint32_t first = random_below(seed, REGISTERS), second = random_below(seed, REGISTERS);

    fputs(random_below(seed, 4) < (kind < 7 ? 1 : 3) ? "@p " : "", out);
    if (kind < 7)
        fprintf(out, "add.u32 r%u, r%u, 1;\n", first, second);
    else if (kind < 11)
        fprintf(out, "bra L%u;\n", random_below(seed, STATEMENTS));
    else
        fputs(first ? "ret;\n" : "trap;\n", out);
}

static void check_random_functions(flow_check *check)
{
    uint64_t seed = 1;

    for (int round = 0; round < ROUNDS; round++) {
        char *body;
        size_t length;
        FILE *out = open_memstream(&body, &length);

        fprintf(out, ".reg .b32 r<%d>;\n.reg .pred p;\n", REGISTERS);
        for (int i = 0; i < STATEMENTS; i++) {
            fprintf(out, "L%d: ", i);
            write_statement(out, &seed);
        }
        fclose(out);
        analyze(parse_body(body), check, NULL);
        free(body);
    }
}

/* Whether a path leads from one block to another without entering `avoided`. */
static bool leads(const flow_function *flow, uint32_t from, uint32_t to, uint32_t avoided)
{
    bool seen[MOST_BLOCKS] = {false};
    uint32_t queue[MOST_BLOCKS] = {from};
    size_t count = from != avoided;

    seen[from] = from != avoided;
    for (size_t i = 0; i < count; i++) {
        FOR_EACH_TARGET(next, &flow->code->successors, queue[i]) {
            if (!seen[*next] && *next != avoided) {
                seen[*next] = true;
                queue[count++] = *next;
            }
        }
    }
    return seen[to];
}

static bool has_edge(const digraph *graph, uint32_t from, uint32_t to)
{
    FOR_EACH_TARGET(target, graph, from) {
        if (*target == to)
            return true;
    }
    return false;
}

static void check_dominators(flow_function *flow, void *context)
{
    (void)context;
    for (uint32_t a = 0; a < flow->code->block_count; a++) {
        for (uint32_t b = 0; b < flow->code->block_count; b++) {
            const bool dominates =
                leads(flow, IR_ENTRY, b, NO_INDEX) && !leads(flow, IR_ENTRY, b, a);

            EXPECT(flow_dominates(&flow->dominators, a, b) == dominates);
        }
    }
}

START_TEST(a_block_dominates_those_that_cannot_be_reached_without_it)
{
    check_random_functions(check_dominators);
}
END_TEST

static bool is_in_natural_loop(const flow_function *flow, uint32_t block, uint32_t header)
{
    FOR_EACH_TARGET(latch, &flow->code->predecessors, header) {
        if (flow_dominates(&flow->dominators, header, *latch) &&
            flow_block_is_reachable(flow, block) &&
            (block == header || leads(flow, block, *latch, header)))
            return true;
    }
    return false;
}

static void check_loops(flow_function *flow, void *context)
{
    const flow_loops *loops = flow_loops_of(flow);

    (void)context;
    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        uint32_t depth = 0;

        for (uint32_t header = 0; header < flow->code->block_count; header++)
            depth += is_in_natural_loop(flow, block, header);
        for (uint32_t i = loops->innermost[block]; i != NO_INDEX; i = loops->items[i].parent) {
            EXPECT(is_in_natural_loop(flow, block, loops->items[i].header));
            EXPECT(loops->items[i].depth == depth--);
            EXPECT(loops->items[loops->items[i].outermost].depth == 1);
        }
        EXPECT(depth == 0);
    }
}

START_TEST(loops_nest_as_their_back_edges_say)
{
    check_random_functions(check_loops);
}
END_TEST

static bool depends_on(const flow_function *flow, const bool *kept, uint32_t block, uint32_t branch)
{
    if (block != branch && !leads(flow, branch, flow->code->exit, block))
        return false;
    FOR_EACH_TARGET(next, &flow->code->successors, branch) {
        if (kept[*next] && !leads(flow, *next, flow->code->exit, block))
            return true;
    }
    return false;
}

static void check_control(flow_function *flow, void *context)
{
    bool kept[MOST_BLOCKS] = {false};
    flow_control control;

    (void)context;
    for (uint32_t block = 0; block < flow->code->block_count; block++)
        kept[block] =
            flow_block_is_reachable(flow, block) && leads(flow, block, flow->code->exit, NO_INDEX);
    EXPECT(flow_control_among(flow, flow->memory, kept, &control));
    for (uint32_t a = 0; a < flow->code->block_count; a++) {
        for (uint32_t b = 0; b < flow->code->block_count; b++)
            EXPECT(has_edge(&control.controllers, a, b) ==
                   (kept[a] && kept[b] && depends_on(flow, kept, a, b)));
    }
}

START_TEST(a_block_depends_on_the_branches_that_decide_whether_it_runs)
{
    check_random_functions(check_control);
}
END_TEST

/* A set of writes has a bit for each instruction, and this one. */
enum {
    UNWRITTEN = 1 << STATEMENTS
};

/* The writes of `reg` that reach `reader`, on all paths or on those that end at its first run. */
static uint32_t reaching_writes(const flow_function *flow, uint32_t reg, uint32_t reader,
                                bool first_run_only)
{
    uint32_t entering[MOST_BLOCKS] = {[IR_ENTRY] = UNWRITTEN};
    uint32_t found = 0;

    for (size_t pass = 0; pass < (size_t)flow->code->block_count * flow->code->block_count;
         pass++) {
        const uint32_t block = (uint32_t)(pass % flow->code->block_count);
        uint32_t writes = entering[block];

        for (uint32_t i = flow->code->blocks[block].first;
             writes && i < flow->code->blocks[block].end; i++) {
            found |= i == reader ? writes : 0;
            FOR_EACH_REGISTER(write, flow->code, i) {
                if (write->is_written && write->reg == reg)
                    writes = (write->is_partial ? writes : 0) | 1U << i;
            }
            if (i == reader && first_run_only)
                writes = 0;
        }
        FOR_EACH_TARGET(next, &flow->code->successors, block)
            entering[*next] |= writes;
    }
    return found;
}

static uint32_t writes_behind(flow_function *flow, const ir_operand *read)
{
    const flow_definitions *all = flow_definitions_of(flow);
    bool *is_behind = ARENA_ARRAY(flow->memory, bool, all->count);
    uint32_t writes = 0;

    is_behind[flow_definition_read(flow, read)] = true;
    graph_flood(flow->memory, &all->inputs, is_behind);
    for (uint32_t i = 0; i < all->count; i++)
        writes |= is_behind[i] && flow_is_write(all, i) ? 1U << all->items[i].instruction : 0;
    return writes | (is_behind[FLOW_UNDEFINED] ? UNWRITTEN : 0);
}

static void check_tangles(flow_function *flow, void *context)
{
    const flow_summary *summary = flow_summarise(
        flow->memory, ir_decode(flow->memory, flow->code->program, flow->code->node));
    bool *is_passed = ARENA_ARRAY(flow->memory, bool, flow->code->block_count);
    bool has_other_way_in = false;

    for (uint32_t place = 0; place < summary->stop_count; place++) {
        const flow_stop *stop = &summary->order[place];

        is_passed[stop->block] = true;
        FOR_EACH_TARGET(next, &flow->code->successors, stop->last_block)
            has_other_way_in |=
                is_passed[*next] && !flow_dominates(&flow->dominators, *next, stop->block);
    }
    EXPECT(summary->is_tangled == has_other_way_in);
    (void)context;
}

START_TEST(a_function_is_tangled_if_a_loop_has_a_second_way_in)
{
    check_random_functions(check_tangles);
}
END_TEST

static void check_definitions(flow_function *flow, void *context)
{
    const flow_write_range ranges = flow_write_ranges(flow);

    (void)context;
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        FOR_EACH_REGISTER(read, flow->code, i) {
            if (read->is_written)
                continue;
            EXPECT(writes_behind(flow, read) == reaching_writes(flow, read->reg, i, false));
            EXPECT(flow_is_unwritten(flow, &ranges, i, read) ==
                   (reaching_writes(flow, read->reg, i, true) == UNWRITTEN));
        }
    }
}

START_TEST(a_read_sees_exactly_the_writes_that_reach_it)
{
    check_random_functions(check_definitions);
}
END_TEST

static void check_table(flow_function *flow, void *context)
{
    const uint32_t table = flow->code->exit + 1;

    (void)context;
    ck_assert_uint_eq(flow->code->block_count, table + 1);
    ck_assert_uint_eq(graph_degree(&flow->code->predecessors, table), 2);
    ck_assert_uint_eq(graph_degree(&flow->code->successors, table), 2);
    ck_assert(has_edge(&flow->code->successors, table, flow->code->instructions[2].block));
    ck_assert(has_edge(&flow->code->successors, table, flow->code->closing_brace));
}

START_TEST(branches_that_share_a_table_share_its_edges)
{
    analyze(parse_body(".reg .b32 r; .reg .pred p; table: .branchtargets L<2>, L0;\n"
                       "@p brx.idx r, table; brx.idx r, table; L0: ret; L1:\n"),
            check_table, NULL);
}
END_TEST

static void check_undescribed(flow_function *flow, void *context)
{
    const flow_write_range ranges = flow_write_ranges(flow);

    (void)context;
    ck_assert(has_edge(&flow->code->successors, flow->code->instructions[0].block,
                       flow->code->instructions[1].block));
    ck_assert(has_edge(&flow->code->successors, flow->code->instructions[0].block,
                       flow->code->instructions[2].block));
    FOR_EACH_REGISTER(read, flow->code, 2)
        ck_assert(read->is_written || !flow_is_unwritten(flow, &ranges, 2, read));
}

START_TEST(an_unknown_instruction_may_write_and_branch)
{
    analyze(parse_body(".reg .b32 a, b; future.op a, [b], L; ret; L: add.u32 a, a, b;"),
            check_undescribed, NULL);
}
END_TEST

static void check_ladder(flow_function *flow, void *context)
{
    const uint32_t last = flow->code->instruction_count - 1;

    (void)context;
    ck_assert_uint_lt(flow_definitions_of(flow)->count, 2 * flow->code->instruction_count);
    FOR_EACH_REGISTER(read, flow->code, last) {
        if (read->is_read)
            ck_assert_uint_eq(flow_definition_read(flow, read), FLOW_UNTRACKED);
    }
}

START_TEST(quadratic_frontiers_leave_registers_untracked)
{
    char *body;
    size_t length;
    FILE *out = open_memstream(&body, &length);

    fputs(".reg .b32 r; .reg .pred p;\n", out);
    for (int i = 0; i < LADDER_RUNGS; i++)
        fprintf(out, "mov.u32 r, %d; @p bra L%d;\n", i, i);
    for (int i = LADDER_RUNGS; i-- > 0;)
        fprintf(out, "L%d: add.u32 r, r, 1; @p bra L%d;\n", i, LADDER_RUNGS - 1 - i);
    fputs("add.u32 r, r, 1;\n", out);
    fclose(out);
    analyze(parse_body(body), check_ladder, NULL);
    free(body);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_block_dominates_those_that_cannot_be_reached_without_it);
    tcase_add_test(tests, loops_nest_as_their_back_edges_say);
    tcase_add_test(tests, a_block_depends_on_the_branches_that_decide_whether_it_runs);
    tcase_add_test(tests, a_function_is_tangled_if_a_loop_has_a_second_way_in);
    tcase_add_test(tests, a_read_sees_exactly_the_writes_that_reach_it);
    tcase_add_test(tests, branches_that_share_a_table_share_its_edges);
    tcase_add_test(tests, an_unknown_instruction_may_write_and_branch);
    tcase_add_test(tests, quadratic_frontiers_leave_registers_untracked);
}
