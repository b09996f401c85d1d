/* Stretches of a function in which threads do not wait for each other. */
#ifndef PTX_ANALYSIS_THREADS_PHASES_H
#define PTX_ANALYSIS_THREADS_PHASES_H

#include "analysis/function.h"

/* Two places have the same number if no path between them, in one turn of their loops, has anything
 * that could order the threads of the block, or those of a warp. */
typedef struct flow_phase {
    uint32_t of_block, of_warp;
} flow_phase;

typedef struct flow_phases {
    const flow_phase *at;       /* by reachable instruction that is an action */
    const flow_phase *entering; /* by reachable block */
    const flow_phase *leaving;
} flow_phases;

flow_phases flow_find_phases(flow_function *flow, arena *memory);

#endif
