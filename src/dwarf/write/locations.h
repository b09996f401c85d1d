/* Encoding the model's expressions and lists. */
#ifndef PTX_DWARF_WRITE_LOCATIONS_H
#define PTX_DWARF_WRITE_LOCATIONS_H

#include "dwarf/write/encoder.h"

size_t expression_size(encoder *state, const dwarf_expression *expression);

/* Without its length. */
void put_expression(encoder *state, section_text *out, const dwarf_expression *expression);

/* Adds the list to its own section, and its offset to `out`. */
void put_list(encoder *state, section_text *out, const dwarf_attribute *list);

#endif
