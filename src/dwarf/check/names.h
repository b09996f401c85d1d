/* The names in a module's debug data. */
#ifndef PTX_DWARF_CHECK_NAMES_H
#define PTX_DWARF_CHECK_NAMES_H

#include "dwarf/data.h"

void check_names(dwarf_data *data);

#endif
