/* Dominators and loops for <ptx/flow.h>. */
#include "analysis/loops.h"
#include "analysis/public/analyse.h"

struct ptx_flow {
    arena *memory;
    uint32_t block_count;
    flow_dominators dominators, post_dominators;
    const flow_loops *loops;
};

static void *make_flow(ir_function *function, const ptx_code *code)
{
    arena *memory = function->memory;
    flow_function *analysed = flow_function_new(function);
    ptx_flow *flow = ARENA_NEW(memory, ptx_flow);

    *flow = (ptx_flow){.memory = memory,
                       .block_count = ptx_code_block_count(code),
                       .dominators = analysed->dominators,
                       .post_dominators = flow_dominators_new(
                           memory, &function->predecessors, &function->successors, function->exit),
                       .loops = flow_loops_of(analysed)};
    return flow;
}

ptx_status ptx_flow_new(ptx_code *code, ptx_flow **out)
{
    ptx_status status;

    *out = analyse(code, make_flow, &status);
    return status;
}

void ptx_flow_free(ptx_flow *flow)
{
    if (flow)
        arena_free(flow->memory);
}

const uint32_t *ptx_flow_order(const ptx_flow *flow, size_t *count)
{
    *count = flow->dominators.count;
    return flow->dominators.order;
}

bool ptx_flow_is_reachable(const ptx_flow *flow, uint32_t block)
{
    return block < flow->block_count && flow_is_reached(&flow->dominators, block);
}

bool ptx_flow_dominates(const ptx_flow *flow, uint32_t above, uint32_t below)
{
    return above < flow->block_count && below < flow->block_count &&
           flow_dominates(&flow->dominators, above, below);
}

uint32_t ptx_flow_dominator(const ptx_flow *flow, uint32_t block)
{
    return block < flow->block_count ? flow->dominators.parent[block] : PTX_NO_INDEX;
}

uint32_t ptx_flow_post_dominator(const ptx_flow *flow, uint32_t block)
{
    return block < flow->block_count ? flow->post_dominators.parent[block] : PTX_NO_INDEX;
}

uint32_t ptx_flow_loop_count(const ptx_flow *flow)
{
    return flow->loops->count;
}

uint32_t ptx_flow_innermost_loop(const ptx_flow *flow, uint32_t block)
{
    return block < flow->block_count ? flow->loops->innermost[block] : PTX_NO_INDEX;
}

uint32_t ptx_loop_header(const ptx_flow *flow, uint32_t loop)
{
    return loop < flow->loops->count ? flow->loops->items[loop].header : PTX_NO_INDEX;
}

uint32_t ptx_loop_parent(const ptx_flow *flow, uint32_t loop)
{
    return loop < flow->loops->count ? flow->loops->items[loop].parent : PTX_NO_INDEX;
}

uint32_t ptx_loop_depth(const ptx_flow *flow, uint32_t loop)
{
    return loop < flow->loops->count ? flow->loops->items[loop].depth : 0;
}
