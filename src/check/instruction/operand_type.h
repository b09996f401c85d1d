/* Which registers, constants and symbols can stand for a value of a type. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_TYPE_H
#define PTX_CHECK_INSTRUCTION_OPERAND_TYPE_H

#include "check/instruction/site.h"

/* Whether a register of type `have` can be an operand of type `wanted`. */
bool register_fits(const isa_operand *operand, isa_type wanted, isa_type have);

/* Whether the term, as a scalar, can stand for one of the operand's types. */
bool operand_type_fits(const operand_check *check, const ir_operand *term);

#endif
