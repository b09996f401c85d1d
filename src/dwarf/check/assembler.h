/* Sound DWARF that ptxas 13.2 refuses or gets wrong. It reads DIEs only for a debug target. */
#ifndef PTX_DWARF_CHECK_ASSEMBLER_H
#define PTX_DWARF_CHECK_ASSEMBLER_H

#include "dwarf/check/checker.h"

/* The reader's current DIE is the root of the unit. */
void check_unit_suits_ptxas(checker *state);

/* Comes after the last DIE. */
void check_data_suits_ptxas(checker *state);

#endif
