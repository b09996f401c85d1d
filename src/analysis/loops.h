/* Natural loops. A cycle with several ways in has no block that dominates it, and is not one. */
#ifndef PTX_ANALYSIS_LOOPS_H
#define PTX_ANALYSIS_LOOPS_H

#include "analysis/function.h"

typedef struct flow_loop {
    uint32_t header;    /* a block; all back edges to it make one loop */
    uint32_t parent;    /* NO_INDEX for an outermost loop */
    uint32_t outermost; /* perhaps itself */
    uint32_t depth;     /* 1 for an outermost loop */
    /* In a numbering where a loop comes just before those inside it: its number, and how many it
     * and they are. */
    uint32_t rank, size;
} flow_loop;

typedef struct flow_loops {
    const flow_loop *items; /* a loop comes before its parent */
    uint32_t count;
    const uint32_t *innermost; /* by block; NO_INDEX outside all loops */
} flow_loops;

const flow_loops *flow_loops_of(flow_function *flow);

/* Whether the block is in the loop, or in one inside it. NO_INDEX stands for the whole function. */
static inline bool flow_loop_contains(const flow_loops *loops, uint32_t loop, uint32_t block)
{
    const uint32_t inner = loops->innermost[block];

    return loop == NO_INDEX ||
           (inner != NO_INDEX &&
            loops->items[inner].rank - loops->items[loop].rank < loops->items[loop].size);
}

/* The loop whose header the block is; else NO_INDEX. */
static inline uint32_t flow_loop_at(const flow_loops *loops, uint32_t block)
{
    const uint32_t loop = loops->innermost[block];

    return loop != NO_INDEX && loops->items[loop].header == block ? loop : NO_INDEX;
}

#endif
