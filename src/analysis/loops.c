#include "analysis/loops.h"

typedef struct finder {
    flow_function *flow;
    VECTOR(flow_loop) loops;
    uint32_t *innermost;
    index_list pending;
} finder;

/* While loops are being found, `outermost` is the link of a union-find forest. */
static uint32_t outermost_so_far(flow_loop *loops, uint32_t loop)
{
    while (loops[loop].outermost != loop) {
        loops[loop].outermost = loops[loops[loop].outermost].outermost;
        loop = loops[loop].outermost;
    }
    return loop;
}

static void push_predecessors(finder *find, uint32_t block, uint32_t header)
{
    const flow_function *flow = find->flow;

    FOR_EACH_TARGET(from, &flow->code->predecessors, block) {
        if (flow_dominates(&flow->dominators, header, *from))
            VECTOR_PUSH(flow->memory, &find->pending, *from);
    }
}

/* Walks back from the back edges, and steps over the inner loops, which are known by now. */
static void find_loop_at(finder *find, uint32_t header)
{
    const uint32_t loop = (uint32_t)find->loops.count;

    push_predecessors(find, header, header);
    if (!find->pending.count)
        return;
    VECTOR_PUSH(find->flow->memory, &find->loops, (flow_loop){header, NO_INDEX, loop, 1, 0, 1});
    find->innermost[header] = loop;
    while (find->pending.count) {
        const uint32_t block = VECTOR_POP(&find->pending);

        if (find->innermost[block] == NO_INDEX) {
            find->innermost[block] = loop;
            push_predecessors(find, block, header);
            continue;
        }

        flow_loop *loops = find->loops.items;
        const uint32_t inner = outermost_so_far(loops, find->innermost[block]);

        if (inner != loop) {
            loops[inner].parent = loops[inner].outermost = loop;
            push_predecessors(find, loops[inner].header, header);
        }
    }
}

/* Ranks are first counted from the parent's, and then from 0. */
static void rank_loops(flow_loop *loops, uint32_t count)
{
    uint32_t outer_count = 0;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t *taken = loops[i].parent == NO_INDEX ? &outer_count : &loops[loops[i].parent].size;

        loops[i].rank = *taken;
        *taken += loops[i].size;
    }
    for (uint32_t i = count; i-- > 0;)
        loops[i].rank += loops[i].parent == NO_INDEX ? 0 : loops[loops[i].parent].rank;
}

const flow_loops *flow_loops_of(flow_function *flow)
{
    if (flow->loops)
        return flow->loops;

    finder find = {.flow = flow,
                   .innermost = no_index_array(flow->memory, flow->code->block_count)};
    flow_loops *result = ARENA_NEW(flow->memory, flow_loops);

    for (uint32_t i = flow->dominators.count; i-- > 0;)
        find_loop_at(&find, flow->dominators.order[i]);
    for (size_t i = find.loops.count; i-- > 0;) {
        flow_loop *loop = &find.loops.items[i];

        if (loop->parent != NO_INDEX) {
            loop->outermost = find.loops.items[loop->parent].outermost;
            loop->depth = find.loops.items[loop->parent].depth + 1;
        }
    }
    arena_release(find.pending.items);
    VECTOR_TRIM(flow->memory, &find.loops);
    rank_loops(find.loops.items, (uint32_t)find.loops.count);
    *result = (flow_loops){find.loops.items, (uint32_t)find.loops.count, find.innermost};
    return flow->loops = result;
}
