/* The tables of .debug_abbrev, each checked and decoded once. */
#ifndef PTX_DWARF_READ_ABBREVIATIONS_H
#define PTX_DWARF_READ_ABBREVIATIONS_H

#include "dwarf/read/forms.h"

typedef struct attribute_layout {
    uint16_t name;
    uint8_t form;
    unsigned width : 4,
        class : 4;        /* form_width() and value_class, in the abbreviation's `format` */
    uint32_t form_offset; /* in .debug_abbrev */
    int64_t constant;     /* for DW_FORM_implicit_const */
} attribute_layout;

typedef struct abbreviation {
    uint64_t key; /* in `numbers` */
    uint32_t tag;
    bool has_children;
    bool has_code;         /* a DW_AT_low_pc or DW_AT_ranges */
    uint32_t first, count; /* in `layouts` */
    /* The reader of DIEs works these out, for the latest unit that has used it: */
    uint32_t format;                /* the unit's, as one number */
    uint32_t first_link, links_end; /* around the attributes that may have to be followed */
} abbreviation;

/* A zeroed one is empty. */
typedef struct abbreviation_tables {
    VECTOR(abbreviation) all;
    VECTOR(attribute_layout) layouts;
    map firsts;     /* the offset of a table that has been read -> its first index + 1 in `all` */
    uint32_t first; /* of the latest that abbreviations_read() was asked for */
    map numbers;    /* that offset and a code -> index + 1 in `all` */
    map users;      /* an attribute -> the number of the last abbreviation with it */
} abbreviation_tables;

/* Reads the table at `offset`, unless it has been read. False after a fault. */
bool abbreviations_read(abbreviation_tables *tables, dwarf_input *input, uint32_t offset);

/* NULL if that table lacks the code. Compilers number them from 1, in order. */
static inline abbreviation *abbreviation_find(abbreviation_tables *tables, uint32_t offset,
                                              uint64_t code)
{
    const uint64_t key = map_pair(offset, (uint32_t)code), guess = tables->first + code - 2;

    if (code > UINT32_MAX)
        return NULL;
    if (guess < tables->all.count && tables->all.items[guess].key == key)
        return &tables->all.items[guess];

    const uint32_t number = map_get(&tables->numbers, key);

    return number != 0 ? &tables->all.items[number - 1] : NULL;
}

#endif
