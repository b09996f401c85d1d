/* Puts the bodies of callees in the place of calls. */
#ifndef PTX_ANALYSIS_CALLS_SPLICE_H
#define PTX_ANALYSIS_CALLS_SPLICE_H

#include "analysis/calls/callees.h"
#include "analysis/calls/draft.h"

/* Fills an empty draft from a function for which flow_can_be_copied() holds. A call stays unless
 * that is a kernel, and also if it is indirect or recursive, if its callee has no
 * flow_callee_body(), or once the budget is spent. Each branch of the draft has the index of an
 * instruction where its label was. */
void flow_splice(flow_draft *draft, flow_callees *callees, const ir_function *code);

#endif
