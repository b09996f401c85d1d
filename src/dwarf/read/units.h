/* The headers and lengths of the units in .debug_info. */
#ifndef PTX_DWARF_READ_UNITS_H
#define PTX_DWARF_READ_UNITS_H

#include "dwarf/read/forms.h"

typedef struct unit_header {
    uint32_t offset;
    unit_format format;
    unsigned type;          /* DW_UT_compile before DWARF 5 */
    uint32_t abbreviations; /* the offset of its table */
    uint64_t signature, type_offset;
    cursor stated; /* what its length covers; overrun if that is more than there is */

    /* From the attributes of its root: */
    placed_number base_address;
    uint64_t address_table, string_table, range_table, location_table;
} unit_header;

/* Reads the header at the start of `section`, passes over the unit, and sets `dies` to its DIEs. A
 * length that leads nowhere is not trusted: the DIEs then show where the unit ends. */
bool unit_open(dwarf_input *input, cursor *section, unit_header *unit, cursor *dies);

/* Checks the length against `dies`, which stands after the last DIE or, unless `is_sound`, at a
 * fault. False if no other unit can be read. */
bool unit_close(dwarf_input *input, const unit_header *unit, cursor dies, bool is_sound);

/* An entry of one of DWARF 5's tables, which `index` at `user` selects. False after a fault. */
bool unit_table_entry(dwarf_input *input, const unit_header *unit, dwarf_section table,
                      uint64_t index, byte_place user, placed_number *entry);

#endif
