/* Checking the DIEs, location lists and range lists that a module supplies. */
#ifndef PTX_DWARF_CHECK_CHECK_H
#define PTX_DWARF_CHECK_CHECK_H

#include "dwarf/check/checker.h"

/* Each fault goes to the input's `receive`. */
void check_dwarf(dwarf_input *input, const checked_module *subject);

#endif
