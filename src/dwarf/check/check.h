/* Checking the DWARF that a module supplies, in one pass that builds no model. */
#ifndef PTX_DWARF_CHECK_CHECK_H
#define PTX_DWARF_CHECK_CHECK_H

#include "dwarf/data.h"

/* Adds what it finds to the faults of the data's input. */
void check_dwarf(dwarf_data *data);

#endif
