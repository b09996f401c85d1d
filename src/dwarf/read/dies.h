/* The DIEs of .debug_info, one at a time, in DWARF 2 to 5. Nothing of an earlier DIE is kept. */
#ifndef PTX_DWARF_READ_DIES_H
#define PTX_DWARF_READ_DIES_H

#include "dwarf/read/abbreviations.h"
#include "dwarf/read/units.h"

/* What a value is, once its offset or index has been followed. */
typedef enum value_class {
    VALUE_FAULTY, /* it has been reported */
    VALUE_NUMBER,
    VALUE_ADDRESS,
    VALUE_REFERENCE, /* an offset in .debug_info, at which there may or may not be a DIE */
    VALUE_STRING,
    VALUE_BLOCK,
    VALUE_EXPRESSION,
    VALUE_LOCATION_LIST,
    VALUE_RANGE_LIST
} value_class;

typedef struct attribute {
    unsigned name, form;
    value_class class;
    byte_place place; /* in .debug_info */
    placed_number number;
    cursor bytes; /* of a block or an expression, or of a string up to its NUL */
} attribute;

typedef struct die_head {
    uint32_t offset;
    uint32_t tag;   /* 0 for the entry that ends a list of children */
    uint32_t depth; /* 0 for the root of a unit; of an ending entry, that of the parent */
    bool has_children;
    bool has_code; /* if not, list_open_code() finds nothing */
} die_head;

typedef struct die_reader {
    dwarf_input *input;
    abbreviation_tables abbreviations;
    cursor section, in;    /* after the current unit, and after the current DIE */
    VECTOR(die_head) open; /* the DIEs whose children have not ended */
    bool is_in_unit;
    bool is_broken; /* a fault has left no way on */
    /* The current DIE: */
    unit_header unit;
    uint32_t format; /* the unit's, as one number that is never 0 */
    die_head die;
    VECTOR(attribute) attributes;
} die_reader;

static inline die_reader dies_open(dwarf_input *input)
{
    return (die_reader){input, .section = input->sections[DEBUG_INFO]};
}

/* False at the end, or once the reader is broken. */
bool dies_next(die_reader *reader);

/* NULL unless the current DIE has the attribute, in that class. */
const attribute *dies_attribute(const die_reader *reader, unsigned name, value_class class);

#endif
