/* From decoded operands to slots, with helper ops for whatever a routine should not have to know.
 */
#ifndef PTX_EXEC_COMPILE_OPERANDS_H
#define PTX_EXEC_COMPILE_OPERANDS_H

#include "exec/compile/lowering.h"

/* Fills `operands` and `after` for the present instruction, or sets `obstacle`. */
void exec_lower_operands(exec_lowering *lowering);

/* The present instruction's op for a binding, with a copy of the operands. */
exec_op exec_make_op(const exec_lowering *lowering, const exec_binding *binding,
                     const exec_operand *operands, size_t count);

#endif
