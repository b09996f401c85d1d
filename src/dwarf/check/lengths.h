/* The lengths of the units in the sections that have units. */
#ifndef PTX_DWARF_CHECK_LENGTHS_H
#define PTX_DWARF_CHECK_LENGTHS_H

#include "dwarf/read/input.h"

void check_lengths(dwarf_input *input);

#endif
