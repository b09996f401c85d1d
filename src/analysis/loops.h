/* Natural loops. A cycle with several ways in has no block that dominates it, and is not one. */
#ifndef PTX_ANALYSIS_LOOPS_H
#define PTX_ANALYSIS_LOOPS_H

#include "analysis/function.h"

typedef struct flow_loop {
    uint32_t header;    /* a block; all back edges to it make one loop */
    uint32_t parent;    /* NO_INDEX for an outermost loop */
    uint32_t outermost; /* perhaps itself */
    uint32_t depth;     /* 1 for an outermost loop */
} flow_loop;

typedef struct flow_loops {
    const flow_loop *items; /* a loop comes before its parent */
    uint32_t count;
    const uint32_t *innermost; /* by block; NO_INDEX outside all loops */
} flow_loops;

const flow_loops *flow_loops_of(flow_function *flow);

#endif
