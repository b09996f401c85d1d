/* Checking one operand against its description. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_H
#define PTX_CHECK_INSTRUCTION_OPERAND_H

#include "check/instruction/site.h"

/* Reports what is wrong with operand `index`, if anything, and then returns false. */
bool check_operand(const instruction_check *instruction, size_t index);

/* The same in silence, and without regard to versions and targets. */
bool operand_fits(const instruction_check *instruction, size_t index);

#endif
