/* Wording and notes that several rules share. */
#ifndef PTX_LINT_EVIDENCE_H
#define PTX_LINT_EVIDENCE_H

#include "analysis/threads/divergence.h"
#include "analysis/values/values.h"
#include "lint/lint.h"

/* Whether the instruction has an operand in brackets. For a rule's `concerns`. */
bool lint_takes_address(const isa_spelling *spelling);

/* Whether it is a `cvta`. */
static inline bool lint_converts_address(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_to_generic ||
           spelling->operation == ISA_OPERATION_from_generic;
}

/* Notes where an address that `user` uses got its form, unless that is `user` itself. */
void lint_note_origin(lint_context *lint, const flow_value *address, ptx_node user);

/* Notes the branch, the test and the register that split the threads. */
void lint_note_divergence(lint_context *lint, const flow_divergence *divergence);

#endif
