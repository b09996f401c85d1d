/* A form's list of operands. */
#ifndef PTX_ISA_GENERATOR_OPERAND_H
#define PTX_ISA_GENERATOR_OPERAND_H

#include "isa/generator/form.h"
#include "isa/generator/reader.h"

extern list named_lists; /* the definitions of `list` statements: each has a cursor at its `[` */

bool at_operand(cursor in);

/* Adds their rows to the table, and returns the text of the run that they make. */
const char *read_operands(cursor *in, form *owner);

#endif
