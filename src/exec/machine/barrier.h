/* A block's barriers. They count warps: one arrives when all its live lanes have. */
#ifndef PTX_EXEC_MACHINE_BARRIER_H
#define PTX_EXEC_MACHINE_BARRIER_H

#include "exec/machine/state.h"

/* The `mode` of a barrier's op. The operands are as in the description. */
typedef enum exec_barrier_mode {
    EXEC_BARRIER_SYNC,
    EXEC_BARRIER_ARRIVE,
    EXEC_BARRIER_COUNT, /* the reductions */
    EXEC_BARRIER_ALL,
    EXEC_BARRIER_ANY
} exec_barrier_mode;

/* The running op's lanes come to a barrier for `threads` threads, or with 0 for all. */
void exec_reach_barrier(exec_warp *warp, exec_lanes lanes, uint32_t barrier, uint32_t threads);

/* Releases the barriers that waited only for a warp that has now exited. */
void exec_review_barriers(exec_warp *exited);

#endif
