/* A function as an optimiser would leave it, so that debug builds get the same findings. */
#ifndef PTX_ANALYSIS_CALLS_WHOLE_H
#define PTX_ANALYSIS_CALLS_WHOLE_H

#include "analysis/calls/callees.h"
#include "analysis/function.h"

/* A copy in which callees stand in the place of a kernel's calls, and registers in that of stack
 * slots and of the calls' parameters. It lacks what never runs or has no effect. Each instruction
 * keeps its node. If there is nothing to replace, it is the function as it is written. */
flow_function *flow_whole_of(ir_function *code, flow_callees *callees);

#endif
