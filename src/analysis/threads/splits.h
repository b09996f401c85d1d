/* Whether the threads that come to a guard are shown to disagree about it. */
#ifndef PTX_ANALYSIS_THREADS_SPLITS_H
#define PTX_ANALYSIS_THREADS_SPLITS_H

#include "analysis/function.h"
#include "analysis/threads/thread_set.h"

typedef struct flow_split {
    bool is_shown;
    bool is_conditional; /* only if some other predicate, which all threads share, allows it */
    /* Two threads that disagree, by their linear index in the block; equal if they are not known.
     */
    uint16_t one, other;
    ptx_node source; /* the special register or the `elect` that it comes from */
    ptx_node test;   /* the instruction that sets it; none if several do */
} flow_split;

/* Evaluates an instruction's guard in each thread that the kernel's directives allow. The threads
 * form groups of `size`: a warp, a warpgroup, or IR_MAX_THREADS for the block. Unless `user` is
 * NO_INDEX, only a group counts of which a part may execute that instruction. */
flow_split flow_split_of(flow_function *flow, uint32_t instruction, uint32_t size, uint32_t user);

#endif
