/* Ranges of code. */
#ifndef PTX_DWARF_CHECK_RANGES_H
#define PTX_DWARF_CHECK_RANGES_H

#include "dwarf/check/checker.h"

#include "dwarf/read/lists.h"

/* Checks that a range lies in one function, which must be `owner` unless that is NULL. Returns that
 * function, or NULL. */
const data_function *check_range(checker *state, const list_entry *range,
                                 const data_function *owner);

#endif
