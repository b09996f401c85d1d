/* Goes once through a function and, in a kernel, through the callees that bear on it. */
#ifndef PTX_ANALYSIS_CALLS_WALK_H
#define PTX_ANALYSIS_CALLS_WALK_H

#include "analysis/calls/callees.h"
#include "analysis/calls/trace.h"

/* NULL if it would cost too much. Then, and if a call had to stay for that reason, sets
 * `*shortfall`. */
flow_trace *flow_walk(arena *memory, flow_callees *callees, const flow_summary *function,
                      const char **shortfall);

#endif
