/* Range lists and location lists, in the encoding of DWARF 2 to 4 and in that of DWARF 5. */
#ifndef PTX_DWARF_READ_LISTS_H
#define PTX_DWARF_READ_LISTS_H

#include "dwarf/read/dies.h"

/* The sum of the two. A base that is absent is 0, and has no place. */
typedef struct code_address {
    placed_number base, offset;
} code_address;

static inline uint64_t address_value(const code_address *address)
{
    return address->base.value + address->offset.value;
}

typedef struct list_entry {
    code_address start, end;
    bool is_default;   /* it has no range, and holds where no other entry does */
    cursor expression; /* in a location list */
} list_entry;

typedef struct list_reader {
    const die_reader *dies;
    dwarf_section section; /* DEBUG_NONE when the only entry is the DIE's own two addresses */
    uint64_t offset;
    cursor in;
    placed_number base;
    bool has_ended;
} list_reader;

/* `list` is a list among the attributes of the current DIE. */
list_reader list_open(const die_reader *dies, const attribute *list);

/* The code of the current DIE: its DW_AT_ranges, or its low and high addresses. */
list_reader list_open_code(const die_reader *dies);

/* False at the end, and after a fault. */
bool list_next(list_reader *reader, list_entry *entry);

#endif
