/* Cutting debug information down to the code and data that stay. */
#ifndef PTX_DWARF_MODEL_DROP_H
#define PTX_DWARF_MODEL_DROP_H

#include "dwarf/model/model.h"

/* Whether a label, variable or function stays. It is not asked about sections. `symbol` is that of
 * the term. */
typedef bool dwarf_stays_fn(void *context, const char *name, uint32_t symbol);

/* Removes the DIEs of the code and variables that go, then the types that nothing uses, and then
 * the units that are empty. A DIE that others refer to stays, but loses its code or location. */
void dwarf_drop(dwarf_model *model, dwarf_stays_fn *stays, void *context);

#endif
