/* The model as text for people. */
#ifndef PTX_DWARF_MODEL_PRINT_H
#define PTX_DWARF_MODEL_PRINT_H

#include "dwarf/model/model.h"

/* DIEs are numbered in their order, and no offset or form is shown, so equal DIEs give equal text.
 * Fails with PTX_ERROR_WRITE. */
void dwarf_print(const dwarf_model *model, ptx_write_fn *write, void *context);

#endif
