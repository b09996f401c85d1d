/* Ranges of code, and the location lists that are made of them. */
#ifndef PTX_DWARF_CHECK_RANGES_H
#define PTX_DWARF_CHECK_RANGES_H

#include "dwarf/check/checker.h"

/* Checks that a range lies in one function, which must be `owner` unless that is 0. Returns the
 * number of that function, or 0. */
uint32_t check_range(checker *state, const code_range *range, uint32_t owner);

void check_location_list(checker *state, const attribute *list, uint32_t owner);

#endif
