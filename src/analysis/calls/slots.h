/* Turns stack slots, and the `.param` variables of spliced calls, into registers. */
#ifndef PTX_ANALYSIS_CALLS_SLOTS_H
#define PTX_ANALYSIS_CALLS_SLOTS_H

#include "analysis/calls/callees.h"
#include "analysis/calls/draft.h"

/* A slot is some bytes of such a variable that only plain loads and stores of all of them touch.
 * Those become copies. Returns whether there were any. */
bool flow_promote_slots(flow_draft *draft, flow_callees *callees, const ir_function *original);

#endif
