#include "analysis/threads/divergence.h"

#include <string.h>

#include "analysis/actions.h"
#include "analysis/control.h"
#include "analysis/threads/outline.h"
#include "analysis/values/values.h"

/* Why only part of the group reaches a block. */
typedef struct cause {
    uint32_t branch;   /* the block whose branch splits the group, or IR_ENTRY if none does */
    bool is_fall_side; /* the block lies behind the branch's first edge */
} cause;

typedef struct finder {
    flow_function *flow;
    arena *scratch;
    flow_group group;
    bool *is_wanted; /* by block: it holds a chosen instruction */
    flow_control control;
    cause *causes; /* by block */
} finder;

bool flow_is_block_barrier(const flow_function *flow, uint32_t instruction)
{
    return ir_has_effect(flow->code, instruction, ISA_EFFECT_barrier) &&
           ir_spelling(flow->code, instruction)->participants != ISA_PARTICIPANTS_cluster &&
           !ir_operand_for(flow->code, instruction, ISA_PURPOSE_thread_count);
}

static flow_split split_at(const finder *find, uint32_t instruction)
{
    return flow_split_of(find->flow, instruction, find->group.size, NO_INDEX);
}

static bool is_visible_work(const flow_function *flow, uint32_t instruction)
{
    const isa_spelling *spelling = ir_spelling(flow->code, instruction);

    if (isa_has_effect(spelling, ISA_EFFECT_calls) || spelling->spaces[0] == ISA_SPACE_PARAM)
        return false;
    return isa_has_effect(spelling,
                          ISA_EFFECT_barrier | ISA_EFFECT_reads_memory | ISA_EFFECT_writes_memory);
}

static bool has_visible_work(flow_function *flow, uint32_t block)
{
    const digraph *actions = flow_actions_of(flow);

    FOR_EACH_TARGET(action, actions, block) {
        if (is_visible_work(flow, *action))
            return true;
    }
    return false;
}

/* The predecessors, without the edges that no thread takes. */
static digraph possible_predecessors(flow_function *flow, arena *memory)
{
    edge_list edges = {0};

    VECTOR_RESERVE(memory, &edges, 2 * (size_t)flow->code->block_count);
    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        if (flow_fails_assertion(flow, block))
            continue;
        FOR_EACH_TARGET(next, &flow->code->successors, block) {
            if (flow_can_take(flow, block, *next))
                VECTOR_PUSH(memory, &edges, (graph_edge){*next, block});
        }
    }
    return graph_new(memory, flow->code->block_count, &edges);
}

/* The blocks that count as a thread going elsewhere: all but those on its way to a trap or, where
 * the group spares them, to a plain exit. */
static const bool *find_kept_blocks(const finder *find)
{
    flow_function *flow = find->flow;
    arena *scratch = arena_child(find->scratch);
    const digraph predecessors = possible_predecessors(flow, scratch);
    bool *kept = ARENA_ARRAY(find->scratch, bool, flow->code->block_count);

    memcpy(kept, find->is_wanted, flow->code->block_count * sizeof *kept);
    kept[flow->code->exit] = true;
    graph_flood(find->scratch, &predecessors, kept);
    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        kept[block] = kept[block] && flow_block_can_run(flow, block) &&
                      (!find->group.spares_leavers || has_visible_work(flow, block));
    }
    graph_flood(find->scratch, &predecessors, kept);
    arena_free(scratch);
    return kept;
}

/* None if the branch does not split the group. */
static cause direct_cause(const finder *find, uint32_t block, uint32_t branch)
{
    const uint32_t last = ir_last_instruction(find->flow->code, branch);

    if (last == NO_INDEX || !split_at(find, last).is_shown)
        return (cause){IR_ENTRY, false};
    return (cause){branch, flow_dominates(&find->control.post_dominators, block, branch + 1)};
}

/* A block that both sides of a splitting branch lead to is usually reached by all threads: for
 * `if (tid == 0) work(); if (n) barrier();` a compiler may put a copy of the test of `n` on each
 * side. So that branch is no cause, unless one side goes straight to the block and the guard splits
 * the threads whatever else holds. */
static cause find_cause(const finder *find, uint32_t block)
{
    flow_function *flow = find->flow;
    cause found = {IR_ENTRY, false};
    bool is_on_both_sides = false;

    FOR_EACH_TARGET(branch, &find->control.controllers, block) {
        cause next = direct_cause(find, block, *branch);

        if (next.branch == IR_ENTRY)
            next = find->causes[*branch];
        else if (!split_at(find, ir_last_instruction(flow->code, *branch)).is_conditional)
            return next;
        if (found.branch == IR_ENTRY)
            found = next;
        is_on_both_sides |= next.branch == found.branch && next.is_fall_side != found.is_fall_side;
    }
    return is_on_both_sides ? find->causes[found.branch] : found;
}

static void find_causes(finder *find)
{
    flow_function *flow = find->flow;

    if (!flow_control_among(flow, find->scratch, find_kept_blocks(find), &find->control)) {
        flow->shortfall = "too many blocks depend on too many branches";
        return;
    }

    /* Evaluating a guard is costly, so only those that bear on a chosen instruction are. */
    graph_flood(find->scratch, &find->control.controllers, find->is_wanted);
    /* The second pass is for the blocks that depend on the end of their loop. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < flow->dominators.count; i++) {
            const uint32_t block = flow->dominators.order[i];

            if (find->is_wanted[block] && find->causes[block].branch == IR_ENTRY)
                find->causes[block] = find_cause(find, block);
        }
    }
}

static bool has_thread_branch(flow_function *flow)
{
    for (uint32_t block = IR_ENTRY + 1; block < flow->code->closing_brace; block++) {
        if (graph_degree(&flow->code->successors, block) > 1 &&
            flow_guard_may_split(flow, ir_last_instruction(flow->code, block)))
            return true;
    }
    return false;
}

static index_list choose_instructions(flow_function *flow, flow_filter *needs_group)
{
    index_list chosen = {0};

    FOR_EACH_ACTION(action, flow) {
        if (needs_group(flow, *action) && flow_can_run(flow, *action))
            VECTOR_PUSH(flow->memory, &chosen, *action);
    }
    return chosen;
}

flow_divergences flow_find_divergences(flow_function *flow, flow_group group,
                                       flow_filter *needs_group)
{
    const index_list chosen = choose_instructions(flow, needs_group);
    flow_divergences found = {0};

    if (!chosen.count)
        return found;

    arena *scratch = arena_child(flow->memory);
    finder find = {.flow = flow,
                   .scratch = scratch,
                   .group = group,
                   .is_wanted = ARENA_ARRAY(scratch, bool, flow->code->block_count),
                   .causes = ARENA_ARRAY(scratch, cause, flow->code->block_count)};

    for (size_t i = 0; i < chosen.count; i++)
        find.is_wanted[flow_block_of(flow, chosen.items[i])] = true;
    if (has_thread_branch(flow))
        find_causes(&find);
    for (size_t i = 0; i < chosen.count; i++) {
        const uint32_t instruction = chosen.items[i];
        const cause why = find.causes[flow_block_of(flow, instruction)];
        flow_divergence made = {instruction, instruction,
                                flow_split_of(flow, instruction, group.size, instruction),
                                why.is_fall_side};

        if (!made.split.is_shown && why.branch != IR_ENTRY) {
            made.decider = ir_last_instruction(flow->code, why.branch);
            made.split = flow_split_of(flow, made.decider, group.size, instruction);
        }
        if (made.split.is_shown)
            VECTOR_PUSH(flow->memory, &found, made);
    }
    arena_release(chosen.items);
    arena_free(scratch);
    return found;
}
