/* Which blocks are reached by the same threads, whatever the branches between them do. */
#ifndef PTX_ANALYSIS_THREADS_OUTLINE_H
#define PTX_ANALYSIS_THREADS_OUTLINE_H

#include "analysis/function.h"

/* The highest dominator of a reachable block that every thread goes on from to reach it, in the
 * same turn of each loop around it. That may be the block itself. The header of a loop stands for
 * the threads that enter. */
uint32_t flow_leader_of(flow_function *flow, uint32_t block);

/* Whether the block calls the driver's handler for assert(). That ends the kernel, but few
 * compilers mark it `.noreturn`. */
bool flow_fails_assertion(flow_function *flow, uint32_t block);

/* The header of the outermost loop that holds block `inside` and not block `outside`; `inside`
 * itself if there is none, and NO_INDEX if there are very many. */
uint32_t flow_outside_loops(flow_function *flow, uint32_t inside, uint32_t outside);

#endif
