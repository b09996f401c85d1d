/* What the attributes of one DIE must satisfy. */
#ifndef PTX_DWARF_CHECK_ATTRIBUTES_H
#define PTX_DWARF_CHECK_ATTRIBUTES_H

#include "dwarf/check/checker.h"

/* Checks the reader's current DIE. */
void check_die(checker *state);

#endif
