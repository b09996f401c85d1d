/* The blocks of threads in which a function is tried, and what special registers hold in them. */
#ifndef PTX_ANALYSIS_THREADS_SHAPE_H
#define PTX_ANALYSIS_THREADS_SHAPE_H

#include "analysis/values/value.h"

typedef struct flow_shape {
    uint32_t size[3];
    uint32_t threads;
    /* The flow_sources whose registers have a value in it. Without FLOW_FROM_BLOCK_SIZE it stands
     * for the smaller blocks too. */
    uint32_t known;
} flow_shape;

/* The flow_sources of all the special registers that the function reads. */
unsigned flow_sources_used(flow_function *flow);

/* That of `.reqntid`, or else the largest along the axes in `sources` that `.maxntid`, which bounds
 * only the product, or the hardware allows. */
flow_shape flow_largest_shape(const flow_function *flow, unsigned sources);

/* The launch that the kernel's author had in mind: that of `.reqntid`, or that of a `.maxntid`
 * which spans each axis that the kernel reads. False if there is none. */
bool flow_declared_shape(flow_function *flow, flow_shape *out);

/* The block in which to look for a fault: that one, or else the largest. */
flow_shape flow_witness_shape(flow_function *flow);

/* Whether that is how threads fall into warps in every launch. */
static inline bool flow_knows_warps(const flow_function *flow, unsigned sources)
{
    return flow->launch.is_exact || !(sources & (FLOW_FROM_TID_Y | FLOW_FROM_TID_Z));
}

/* Whether the lanes of a warp run in step on the module's target, as they do before sm_70. */
static inline bool flow_has_lockstep(const flow_function *flow)
{
    return flow->symbols->header.target.number < 70;
}

/* The component of %tid along an axis. */
uint32_t flow_coordinate(const flow_shape *shape, uint32_t thread, unsigned axis);

/* The highest %warpid on the module's target. */
uint32_t flow_last_warp_slot(const flow_function *flow);

/* Sets what each thread reads from a special register whose source the shape knows. */
void flow_read_special(const flow_function *flow, const flow_shape *shape,
                       const ir_operand *special, unsigned which, uint64_t *by_thread);

#endif
