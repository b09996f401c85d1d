/* Wording and notes that several rules share. */
#ifndef PTX_LINT_EVIDENCE_H
#define PTX_LINT_EVIDENCE_H

#include "analysis/threads/divergence.h"
#include "analysis/threads/shape.h"
#include "analysis/values/values.h"
#include "lint/lint.h"

/* Whether the instruction has an operand in brackets. For a rule's `concerns`. */
bool lint_takes_address(const isa_spelling *spelling);

/* Notes where an address that `user` uses got its form, unless that is `user` itself. */
void lint_note_origin(lint_context *lint, const flow_value *address, ptx_node user);

/* flow_find_divergences(), in a function for no more threads than its callers have. */
flow_divergences lint_find_divergences(lint_context *lint, flow_group group,
                                       flow_filter *needs_group);

/* What to blame for it: the test, or else the instruction whose guard splits the threads. */
lint_mistake lint_divergence_mistake(const lint_context *lint, const flow_divergence *divergence);

/* "thread 5", or "thread (1, 2)" in a block of several axes. */
const char *lint_name_thread(lint_context *lint, const flow_shape *shape, uint32_t thread);

/* Notes the branch, the test and the register that split the threads. */
void lint_note_divergence(lint_context *lint, const flow_divergence *divergence);

#endif
