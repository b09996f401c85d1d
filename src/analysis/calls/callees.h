/* What is kept of a module's functions for the sake of their callers. */
#ifndef PTX_ANALYSIS_CALLS_CALLEES_H
#define PTX_ANALYSIS_CALLS_CALLEES_H

#include "ir/function.h"

typedef struct flow_callees flow_callees;

flow_callees *flow_callees_new(arena *memory, ir_program *program);

/* The body of a function, without blocks, if it can stand in for a call: it is in the module, is
 * well formed and not huge, may return, and has no table of branches. Else NULL. */
const ir_function *flow_callee_body(flow_callees *callees, const symbol_entry *function);

/* Whether none of its instructions is unknown or malformed, and none branches through a table. */
bool flow_can_be_copied(const ir_function *code);

/* All the functions of a module share a budget of instructions that may be copied, so the work
 * stays a small part of reading the module. A small function is free, and a small kernel adds as
 * much for its callees. These return whether there is enough for the function itself, and for a
 * callee of that size. */
bool flow_start_copy(flow_callees *callees, const ir_function *code);
bool flow_spend_copies(flow_callees *callees, uint32_t instructions);

/* The most threads in a block of any kernel that can call the function; 0 if that is not known. */
uint32_t flow_callers_threads(flow_callees *callees, const symbol_entry *function);

/* The forms of the instructions that take the place of calls, returns, loads and stores. */
const ir_form *flow_branch_form(flow_callees *callees);
const ir_form *flow_copy_form(flow_callees *callees, unsigned bytes, bool is_signed);

#endif
