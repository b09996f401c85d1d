#include "analysis/threads/splits.h"

#include "analysis/threads/evaluator.h"
#include "analysis/values/values.h"

typedef struct flow_threads {
    flow_evaluator *evaluator;
    map known; /* from a definition to 1 + an index in `splits` */
    VECTOR(flow_split) splits;
} flow_threads;

static void find_split_warp(const spread *guard, uint32_t threads, flow_split *split)
{
    for (uint32_t thread = 0; thread < threads; thread++) {
        const uint32_t leader = thread - thread % IR_WARP_SIZE;

        if (guard->parts[thread] != guard->parts[leader]) {
            split->splits_warp = true;
            split->one = (uint16_t)leader;
            split->other = (uint16_t)thread;
            return;
        }
    }
}

static flow_split find_split(flow_function *flow, uint32_t definition)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const unsigned sources = flow_value_of(flow, definition)->thread_sources;
    uint32_t threads;
    const spread guard = flow_evaluate(flow->threads->evaluator, definition, &threads);
    const bool knows_warps =
        flow->launch.is_exact || !(sources & (FLOW_FROM_TID_Y | FLOW_FROM_TID_Z));
    flow_split split = {.splits_block = spread_varies(&guard),
                        .is_conditional = guard.is_conditional,
                        .source = guard.source};

    if (flow_is_write(all, definition))
        split.test = flow->code->instructions[all->items[definition].instruction].node;
    if (knows_warps && guard.parts && spread_is_exact(&guard))
        find_split_warp(&guard, threads, &split);
    return split;
}

flow_split flow_split_of(flow_function *flow, uint32_t instruction)
{
    if (!flow_guard_may_split(flow, instruction))
        return (flow_split){0};
    if (!flow->threads) {
        flow->threads = ARENA_NEW(flow->memory, flow_threads);
        flow->threads->evaluator = flow_evaluator_new(flow);
    }

    flow_threads *cache = flow->threads;
    const uint32_t definition = flow_guard_definition(flow, instruction);
    uint32_t *known = map_slot(flow->memory, &cache->known, definition);

    if (!*known) {
        const flow_split split = find_split(flow, definition);

        VECTOR_PUSH(flow->memory, &cache->splits, split);
        *known = (uint32_t)cache->splits.count;
    }
    return cache->splits.items[*known - 1];
}
