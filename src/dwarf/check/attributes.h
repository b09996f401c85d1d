/* What the attributes of a DIE must satisfy. */
#ifndef PTX_DWARF_CHECK_ATTRIBUTES_H
#define PTX_DWARF_CHECK_ATTRIBUTES_H

#include "dwarf/check/checker.h"

/* Checks the reader's current DIE. */
void check_die(checker *state);

/* The reader has just passed the end of a DIE, and of its children. */
void check_end_of_die(checker *state);

/* Comes after the last DIE. */
void check_references(checker *state);

#endif
