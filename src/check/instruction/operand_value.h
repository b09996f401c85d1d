/* Operands that are values: registers, constants, symbols, and vectors of them. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_VALUE_H
#define PTX_CHECK_INSTRUCTION_OPERAND_VALUE_H

#include "check/instruction/site.h"

bool check_value(const operand_check *check, const ir_operand *term);

#endif
