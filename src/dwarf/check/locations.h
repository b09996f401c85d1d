/* Where a DIE says that its variable is. */
#ifndef PTX_DWARF_CHECK_LOCATIONS_H
#define PTX_DWARF_CHECK_LOCATIONS_H

#include "dwarf/check/checker.h"

/* `value` is an expression or a location list of the current DIE, which lies in `owner`. */
void check_location(checker *state, const attribute *value, const data_function *owner);

#endif
