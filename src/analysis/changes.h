/* Which values change from one turn of a loop to the next. */
#ifndef PTX_ANALYSIS_CHANGES_H
#define PTX_ANALYSIS_CHANGES_H

#include "analysis/function.h"

/* The outermost loop whose counters the definition is computed from, or NO_INDEX. */
uint32_t flow_changing_loop(flow_function *flow, uint32_t definition);

#endif
