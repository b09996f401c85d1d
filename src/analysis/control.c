#include "analysis/control.h"

#include "analysis/loops.h"

static uint32_t outermost_loop(const flow_loops *loops, uint32_t block)
{
    const uint32_t loop = loops->innermost[block];

    return loop == NO_INDEX ? NO_INDEX : loops->items[loop].outermost;
}

/* By block: the header of the endless loop that it is in, or NO_INDEX. */
static const uint32_t *find_endless_loops(flow_function *flow, arena *memory, const bool *kept)
{
    const flow_loops *loops = flow_loops_of(flow);
    bool *can_leave = ARENA_ARRAY(memory, bool, loops->count);
    uint32_t *headers = no_index_array(memory, flow->code->block_count);

    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        const uint32_t loop = outermost_loop(loops, block);

        FOR_EACH_TARGET(next, &flow->code->successors, block) {
            if (loop != NO_INDEX && kept[*next] && outermost_loop(loops, *next) != loop)
                can_leave[loop] = true;
        }
    }
    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        const uint32_t loop = outermost_loop(loops, block);

        if (loop != NO_INDEX && !can_leave[loop])
            headers[block] = loops->items[loop].header;
    }
    return headers;
}

static digraph kept_graph(flow_function *flow, arena *memory, const bool *kept)
{
    const uint32_t *endless_headers = find_endless_loops(flow, memory, kept);
    edge_list edges = {0};

    VECTOR_RESERVE(memory, &edges, 2 * (size_t)flow->code->block_count);
    for (uint32_t i = 0; i < flow->dominators.count; i++) {
        const uint32_t block = flow->dominators.order[i];
        const size_t before = edges.count;

        if (!kept[block] || block == flow->code->exit)
            continue;
        FOR_EACH_TARGET(next, &flow->code->successors, block) {
            if (kept[*next])
                VECTOR_PUSH(memory, &edges,
                            (graph_edge){block, *next == endless_headers[block] ? flow->code->exit
                                                                                : *next});
        }
        if (edges.count == before)
            VECTOR_PUSH(memory, &edges, (graph_edge){block, flow->code->exit});
    }
    return graph_new(memory, flow->code->block_count, &edges);
}

bool flow_control_among(flow_function *flow, arena *memory, const bool *kept, flow_control *out)
{
    arena *scratch = arena_child(memory);
    const digraph forward = kept_graph(flow, scratch, kept);
    const digraph backward = graph_reversed(scratch, &forward);

    out->post_dominators = flow_dominators_new(memory, &backward, &forward, flow->code->exit);

    const bool fits = flow_frontiers(memory, &out->post_dominators, &forward,
                                     flow_frontier_limit(flow), &out->controllers);

    arena_free(scratch);
    return fits;
}
