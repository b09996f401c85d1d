#include "analysis/threads/outline.h"

#include <string.h>

#include "analysis/actions.h"
#include "analysis/loops.h"
#include "ir/call.h"

enum {
    MOST_LOOPS_LEFT = 8 /* by one edge */
};

bool flow_fails_assertion(flow_function *flow, uint32_t block)
{
    const ir_function *code = flow->code;
    const digraph *actions = flow_actions_of(flow);

    FOR_EACH_TARGET(action, actions, block) {
        if (!ir_has_effect(code, *action, ISA_EFFECT_calls) || ir_guard(code, *action))
            continue;

        const ir_call call = ir_call_of(code, *action);
        const symbol_entry *callee = ir_direct_callee(code, &call);

        if (callee && strcmp(symbol_name(flow->symbols, callee), "__assertfail") == 0)
            return true;
    }
    return false;
}

uint32_t flow_outside_loops(flow_function *flow, uint32_t inside, uint32_t outside)
{
    const flow_loops *loops = flow_loops_of(flow);
    uint32_t loop = loops->innermost[inside];

    for (int left = 0; !flow_loop_contains(loops, loop, outside); left++) {
        if (left == MOST_LOOPS_LEFT)
            return NO_INDEX;
        inside = loops->items[loop].header;
        loop = loops->items[loop].parent;
    }
    return inside;
}

/* By loop: a block that it can be left for, or the exit. */
static const uint32_t *find_ways_out(flow_function *flow, arena *scratch)
{
    const flow_loops *loops = flow_loops_of(flow);
    uint32_t *ways = ARENA_ARRAY(scratch, uint32_t, loops->count);

    for (uint32_t loop = 0; loop < loops->count; loop++)
        ways[loop] = flow->code->exit;
    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        FOR_EACH_TARGET(next, &flow->code->successors, block) {
            if (!flow_loop_contains(loops, loops->innermost[block], *next) &&
                !flow_dominates(&flow->dominators, *next, block))
                ways[loops->innermost[block]] = *next;
        }
    }
    return ways;
}

static bool can_stop(flow_function *flow, uint32_t block)
{
    const ir_function *code = flow->code;
    const uint32_t last = ir_last_instruction(code, block);

    return last != NO_INDEX &&
           (graph_degree(&code->successors, block) == 0 ||
            ir_has_effect(code, last, ISA_EFFECT_traps) || flow_fails_assertion(flow, block));
}

/* The control-flow graph in which each loop runs once, and a trap leads to the exit. */
static digraph graph_of_one_turn(flow_function *flow, arena *scratch)
{
    const flow_loops *loops = flow_loops_of(flow);
    const uint32_t *ways_out = find_ways_out(flow, scratch);
    edge_list edges = {0};

    VECTOR_RESERVE(scratch, &edges, 2 * (size_t)flow->code->block_count);
    for (uint32_t i = 0; i < flow->dominators.count; i++) {
        const uint32_t block = flow->dominators.order[i];

        if (can_stop(flow, block))
            VECTOR_PUSH(scratch, &edges, (graph_edge){block, flow->code->exit});
        FOR_EACH_TARGET(next, &flow->code->successors, block) {
            const bool goes_back = flow_dominates(&flow->dominators, *next, block);

            VECTOR_PUSH(scratch, &edges,
                        (graph_edge){block, goes_back ? ways_out[loops->innermost[*next]] : *next});
        }
    }
    return graph_new(scratch, flow->code->block_count, &edges);
}

static const uint32_t *find_leaders(flow_function *flow)
{
    arena *scratch = arena_child(flow->memory);
    const digraph forward = graph_of_one_turn(flow, scratch);
    const digraph backward = graph_reversed(scratch, &forward);
    const flow_dominators post_dominators =
        flow_dominators_new(scratch, &backward, &forward, flow->code->exit);
    uint32_t *leaders = ARENA_ARRAY(flow->memory, uint32_t, flow->code->block_count);

    for (uint32_t i = 1; i < flow->dominators.count; i++) {
        const uint32_t block = flow->dominators.order[i];
        const uint32_t above = flow_outside_loops(flow, flow->dominators.parent[block], block);
        const bool follows = above != NO_INDEX && flow_loop_at(flow->loops, block) == NO_INDEX &&
                             flow_dominates(&post_dominators, block, above);

        leaders[block] = follows ? leaders[above] : block;
    }
    arena_free(scratch);
    return leaders;
}

uint32_t flow_leader_of(flow_function *flow, uint32_t block)
{
    if (!flow->outline)
        flow->outline = find_leaders(flow);
    return flow->outline[block];
}
