/* Whether the threads of a block or of a warp are shown to disagree about a guard. */
#ifndef PTX_ANALYSIS_THREADS_H
#define PTX_ANALYSIS_THREADS_H

#include "analysis/function.h"

typedef struct flow_split {
    bool splits_block;
    bool splits_warp;    /* by a test of constants and the thread's identity */
    bool is_conditional; /* only if some other predicate, which all threads share, allows it */
    /* If it splits a warp: two threads that disagree, by their linear index in the block. */
    uint16_t one, other;
    ptx_node source; /* the special register or the `elect` that it comes from */
    ptx_node test;   /* the instruction that sets it; none if several do */
} flow_split;

/* Evaluates the guard in each thread that the kernel's directives allow. */
flow_split flow_split_of(flow_function *flow, uint32_t instruction);

#endif
