/* Checking one instruction against the description. */
#ifndef PTX_CHECK_INSTRUCTION_INSTRUCTION_H
#define PTX_CHECK_INSTRUCTION_INSTRUCTION_H

#include "check/context.h"
#include "ir/function.h"

/* Reports each operand that no instruction could take, or else at most one error. */
void check_instruction(check_context *checker, const ir_function *code, uint32_t index);

#endif
