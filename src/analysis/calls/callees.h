/* What is kept of a module's functions for the sake of their callers. */
#ifndef PTX_ANALYSIS_CALLS_CALLEES_H
#define PTX_ANALYSIS_CALLS_CALLEES_H

#include "analysis/calls/summary.h"

typedef struct flow_callees flow_callees;

flow_callees *flow_callees_new(arena *memory, ir_program *program);

/* NULL if the function is not in the module, never returns, or can have no summary. */
const flow_summary *flow_summary_of(flow_callees *callees, const symbol_entry *function);

/* How many instructions of callees the next kernel may go through. Each kernel gets the same, until
 * the module has spent far more than any compiler's output of its size needs. */
size_t flow_call_budget(const flow_callees *callees);
void flow_spend_on_calls(flow_callees *callees, size_t instructions);

/* The most threads in a block of any kernel that can call the function; 0 if that is not known. */
uint32_t flow_callers_threads(flow_callees *callees, const symbol_entry *function);

/* Whether it is a kernel, or a function that is only there for other modules to call. */
bool flow_is_root(flow_callees *callees, const symbol_entry *function);

/* The forms of the instructions that take the place of calls, returns, loads and stores. A copy of
 * 0 bytes is that of a predicate. */
const ir_form *flow_branch_form(flow_callees *callees);
const ir_form *flow_copy_form(flow_callees *callees, unsigned bytes, bool is_signed);

#endif
