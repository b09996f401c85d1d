#include "analysis/threads/shape.h"

#include <string.h>

enum {
    AXES = 3,
    DEEPEST_BLOCK = 64 /* along z */
};

unsigned flow_sources_used(flow_function *flow)
{
    if (flow->sources_used)
        return *flow->sources_used;

    unsigned *sources = ARENA_NEW(flow->memory, unsigned);

    for (uint32_t i = 0; i < flow->code->operand_count; i++) {
        if (flow->code->operands[i].kind == IR_SPECIAL)
            *sources |= flow_special_value(flow, &flow->code->operands[i]).sources;
    }
    flow->sources_used = sources;
    return *sources;
}

static flow_shape shape_of_launch(const ir_launch *launch)
{
    return (flow_shape){{launch->size[0], launch->size[1], launch->size[2]},
                        launch->threads,
                        FLOW_FROM_THREAD | FLOW_FROM_BLOCK_SIZE};
}

/* The power of two nearest above the `count`th root, or the number itself for one side. */
static uint32_t side_of(uint32_t threads, unsigned count)
{
    uint32_t side = 1;

    if (count == 1)
        return threads;
    while (side * side * (count == AXES ? side : 1) < threads)
        side *= 2;
    return side;
}

flow_shape flow_largest_shape(const flow_function *flow, unsigned sources)
{
    if (flow->launch.is_exact)
        return shape_of_launch(&flow->launch);

    unsigned axes = sources & FLOW_FROM_TID;
    uint32_t left = flow->launch.threads ? flow->launch.threads : IR_MAX_THREADS;

    if (!axes || (sources & FLOW_FROM_LANE))
        axes |= FLOW_FROM_TID_X;

    flow_shape shape = {{1, 1, 1}, 1, axes | FLOW_FROM_LANE};

    for (unsigned axis = 0; axis < AXES; axis++) {
        if (!(axes >> axis & 1))
            continue;

        const uint32_t side = flow_fewer(side_of(left, (unsigned)__builtin_popcount(axes >> axis)),
                                         axis == AXES - 1 ? DEEPEST_BLOCK : left);

        if (side <= 1)
            continue;
        shape.size[axis] = side;
        shape.threads *= side;
        left /= side;
    }
    return shape;
}

bool flow_declared_shape(flow_function *flow, flow_shape *out)
{
    const ir_launch *launch = &flow->launch;

    if (!launch->threads || !flow_is_kernel(flow))
        return false;

    const unsigned sources = launch->is_exact ? 0 : flow_sources_used(flow);

    for (unsigned axis = 0; axis < AXES; axis++) {
        if (sources >> axis & 1 && launch->size[axis] == 1)
            return false;
    }
    *out = shape_of_launch(launch);
    return true;
}

flow_shape flow_witness_shape(flow_function *flow)
{
    flow_shape shape;

    return flow_declared_shape(flow, &shape) ? shape
                                             : flow_largest_shape(flow, flow_sources_used(flow));
}

uint32_t flow_coordinate(const flow_shape *shape, uint32_t thread, unsigned axis)
{
    for (unsigned lower = 0; lower < axis; lower++)
        thread /= shape->size[lower];
    return thread % shape->size[axis];
}

/* CUDA Programming Guide, "Technical Specifications": resident warps per multiprocessor. */
uint32_t flow_last_warp_slot(const flow_function *flow)
{
    switch (flow->symbols->header.target.number) {
    case 75:
        return 31;
    case 86:
    case 87:
    case 88:
    case 89:
    case 110:
    case 120:
    case 121:
        return 47;
    default:
        return 63;
    }
}

static uint32_t read_lane_register(const char *name, uint32_t lane)
{
    const uint32_t own = UINT32_C(1) << lane, lower = own - 1;
    const char *relation = strchr(name, '_');

    if (!relation)
        return lane;
    /* %lanemask_eq, _le, _lt, _ge and _gt */
    return (relation[1] == 'l' ? lower : 0) | (relation[1] == 'g' ? ~(lower | own) : 0) |
           (relation[2] != 't' ? own : 0);
}

void flow_read_special(const flow_function *flow, const flow_shape *shape,
                       const ir_operand *special, unsigned which, uint64_t *by_thread)
{
    const char *name = ir_symbol(flow->code, special)->declared->special->name;
    const unsigned axis = special->component - 1U;

    for (uint32_t thread = 0; thread < shape->threads; thread++) {
        if (which == FLOW_FROM_LANE)
            by_thread[thread] = thread < IR_WARP_SIZE ? read_lane_register(name, thread)
                                                      : by_thread[thread - IR_WARP_SIZE];
        else if (which == FLOW_FROM_BLOCK_SIZE)
            by_thread[thread] = shape->size[axis];
        else if (which == FLOW_FROM_WARP_SLOT)
            by_thread[thread] = flow_last_warp_slot(flow);
        else
            by_thread[thread] = flow_coordinate(shape, thread, axis);
    }
}
