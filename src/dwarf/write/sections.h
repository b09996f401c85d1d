/* From the model to `.section` directives. */
#ifndef PTX_DWARF_WRITE_SECTIONS_H
#define PTX_DWARF_WRITE_SECTIONS_H

#include "dwarf/model/model.h"

/* The PTX of all the sections that the model needs, for a module of that ISA version, as in 85.
 *
 * It keeps to what ptxas takes, as far as each unit's version allows: lengths and references are
 * numbers, strings stand in their DIEs, and the sections have no labels. Fails with PTX_ERROR_LIMIT
 * if something outgrows its field. */
const char *dwarf_write(arena *memory, const dwarf_model *model, unsigned version);

#endif
