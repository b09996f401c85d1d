/* Which values change from one turn of a loop to the next. */
#ifndef PTX_LINT_PROTOCOL_TURNS_H
#define PTX_LINT_PROTOCOL_TURNS_H

#include "analysis/function.h"

/* By definition: the outermost loop whose counters it is computed from, or NO_INDEX. */
const uint32_t *lint_find_changing_loops(flow_function *flow);

#endif
