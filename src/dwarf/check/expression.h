/* Location expressions. libdwarf does not say which operation of a bad one is at fault. */
#ifndef PTX_DWARF_CHECK_EXPRESSION_H
#define PTX_DWARF_CHECK_EXPRESSION_H

#include "dwarf/check/checker.h"

/* `bytes` lies in `section_name`, and describes a place in the function `owner`. */
void check_expression(checker *state, const char *section_name, cursor bytes, uint32_t owner);

#endif
