/* The tables of .debug_abbrev, each checked and decoded once. */
#ifndef PTX_DWARF_READ_ABBREVIATIONS_H
#define PTX_DWARF_READ_ABBREVIATIONS_H

#include "dwarf/read/forms.h"

typedef struct attribute_layout {
    uint16_t name, form;
    uint32_t form_offset; /* in .debug_abbrev */
    int64_t constant;     /* for DW_FORM_implicit_const */
} attribute_layout;

typedef struct abbreviation {
    uint32_t tag;
    bool has_children;
    bool has_code;         /* a DW_AT_low_pc or DW_AT_ranges */
    uint32_t first, count; /* in `layouts` */
} abbreviation;

/* A zeroed one is empty. */
typedef struct abbreviation_tables {
    VECTOR(abbreviation) all;
    VECTOR(attribute_layout) layouts;
    map is_read; /* by the offset of a table */
    map numbers; /* that offset and a code -> index + 1 in `all` */
    map users;   /* an attribute -> the number of the last abbreviation with it */
} abbreviation_tables;

/* Reads the table at `offset`, unless it has been read. False after a fault. */
bool abbreviations_read(abbreviation_tables *tables, dwarf_input *input, uint32_t offset);

/* NULL if that table lacks the code. */
static inline const abbreviation *abbreviation_find(const abbreviation_tables *tables,
                                                    uint32_t offset, uint64_t code)
{
    const uint32_t number =
        code <= UINT32_MAX ? map_get(&tables->numbers, map_pair(offset, (uint32_t)code)) : 0;

    return number != 0 ? &tables->all.items[number - 1] : NULL;
}

#endif
