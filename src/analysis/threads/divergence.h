/* Instructions that only some of the threads that must execute them together are shown to reach. */
#ifndef PTX_ANALYSIS_DIVERGENCE_H
#define PTX_ANALYSIS_DIVERGENCE_H

#include "analysis/threads/splits.h"

/* The threads that an instruction needs. Those that end in a trap are never missed. */
typedef struct flow_group {
    uint32_t size; /* of a warp or a warpgroup; IR_MAX_THREADS for the whole block */
    /* Nor are those missed that only return, with no more barriers or accesses: a barrier does not
     * wait for threads that have exited. */
    bool spares_leavers;
} flow_group;

typedef struct flow_divergence {
    uint32_t instruction;
    uint32_t decider; /* whose guard splits the group: a branch, `ret` or `exit`, or itself */
    flow_split split;
    bool is_fall_side; /* it lies on the way of the threads that do not take that branch */
} flow_divergence;

typedef VECTOR(flow_divergence) flow_divergences;

typedef bool flow_filter(const flow_function *flow, uint32_t instruction);

/* Looks at the actions that `needs_group` chooses. In source order. */
flow_divergences flow_find_divergences(flow_function *flow, flow_group group,
                                       flow_filter *needs_group);

/* A `bar` or `barrier` of the whole block: one with no thread count. */
bool flow_is_block_barrier(const flow_function *flow, uint32_t instruction);

#endif
