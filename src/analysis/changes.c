#include "analysis/changes.h"

#include "analysis/definitions.h"
#include "analysis/loops.h"

static uint32_t outer_loop(const flow_loops *loops, uint32_t a, uint32_t b)
{
    if (a == NO_INDEX || b == NO_INDEX)
        return a == NO_INDEX ? b : a;
    return loops->items[a].depth <= loops->items[b].depth ? a : b;
}

static uint32_t loop_of_write(flow_function *flow, const uint32_t *changing, uint32_t instruction)
{
    uint32_t loop = NO_INDEX;

    FOR_EACH_REGISTER(operand, flow->code, instruction) {
        if (operand->is_read)
            loop = outer_loop(flow_loops_of(flow), loop,
                              changing[flow_definition_read(flow, operand)]);
    }
    return loop;
}

/* Definitions are in dominator order, so a later input comes round a loop. */
static uint32_t loop_of_merge(flow_function *flow, const uint32_t *changing, uint32_t merge)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const flow_loops *loops = flow_loops_of(flow);
    const uint32_t block = all->items[merge].block;
    uint32_t loop = NO_INDEX;

    FOR_EACH_TARGET(input, &all->inputs, merge) {
        const bool comes_round = *input > merge && block != NO_INDEX;

        loop = outer_loop(loops, loop, comes_round ? loops->innermost[block] : changing[*input]);
    }
    return loop;
}

static const uint32_t *find_changing_loops(flow_function *flow)
{
    const flow_definitions *all = flow_definitions_of(flow);
    uint32_t *changing = no_index_array(flow->memory, all->count);

    for (uint32_t i = FLOW_FIRST_DEFINITION; i < all->count; i++)
        changing[i] = flow_is_write(all, i)
                          ? loop_of_write(flow, changing, all->items[i].instruction)
                          : loop_of_merge(flow, changing, i);
    return changing;
}

uint32_t flow_changing_loop(flow_function *flow, uint32_t definition)
{
    if (!flow->changes)
        flow->changes = find_changing_loops(flow);
    return flow->changes[definition];
}
