/* Operands that are addresses: `[base + offset]` and `array[index]`. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_ADDRESS_H
#define PTX_CHECK_INSTRUCTION_OPERAND_ADDRESS_H

#include "check/instruction/site.h"

bool check_address(const operand_check *check, const ir_operand *address);

/* The index of `array[index]`. */
bool check_index(const operand_check *check, const ir_operand *array);

#endif
