/* Operands that no instruction could take, and names that mean nothing. */
#ifndef PTX_CHECK_INSTRUCTION_SYNTAX_H
#define PTX_CHECK_INSTRUCTION_SYNTAX_H

#include "check/instruction/site.h"

/* Checks the guard too. True if no operand is IR_FAULTY, and each name has a declaration that can
 * be relied on. */
bool check_operand_syntax(const instruction_check *instruction);

#endif
