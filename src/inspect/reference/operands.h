/* Operands in words. */
#ifndef PTX_INSPECT_REFERENCE_OPERANDS_H
#define PTX_INSPECT_REFERENCE_OPERANDS_H

#include "isa/spelling.h"

/* These are the items of the four lists of <ptx/isa.h>. */
const char *operand_label(arena *memory, const isa_operand *operand);
const char *operand_type_name(const isa_operand *operand);
const char *operand_meaning(arena *memory, const isa_operand *operand);
const char *operand_fitting_names(arena *memory, const isa_operand *operand);

#endif
