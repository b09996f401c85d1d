/* Which threads of a block execute an instruction. */
#ifndef PTX_ANALYSIS_THREADS_REACH_H
#define PTX_ANALYSIS_THREADS_REACH_H

#include "analysis/threads/trial.h"

/* The trial of any turn in the largest block that the kernel allows. */
flow_trial *flow_widest_trial(flow_function *flow);

/* Of that trial. A guard counts. */
flow_threads flow_reach_of(flow_function *flow, uint32_t instruction);

/* The trial of first turns in the flow_witness_shape(). */
flow_trial *flow_witness_trial(flow_function *flow);

/* Those of its `sure` threads that a launch must have. Without a declared shape that is only the
 * first to get there, or `least_threads` from it on. A function's caller may let in none. */
flow_thread_set flow_witnesses(flow_function *flow, const flow_threads *threads,
                               uint32_t least_threads);

#endif
