/* The words for what an operand should have been, and for what it is. Each of these reports unless
 * the check is quiet, and returns false. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_MESSAGE_H
#define PTX_CHECK_INSTRUCTION_OPERAND_MESSAGE_H

#include "check/instruction/site.h"

/* "operand 2 of 'add.s32' " and the rest. */
bool operand_error(const operand_check *check, ptx_node node, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* "... must be <wanted>, but <what the term is>", with a note at its declaration. A NULL `wanted`
 * stands for what the description says. */
bool operand_mismatch(const operand_check *check, const ir_operand *term, const char *wanted);

/* For a constant that is not among the operand's values. */
bool operand_out_of_range(const operand_check *check, const ir_operand *term);

#endif
