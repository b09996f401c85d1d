/* The DIEs of .debug_info, in order, as libdwarf decodes them. */
#ifndef PTX_DWARF_READ_DIES_H
#define PTX_DWARF_READ_DIES_H

#include "dwarf/read/outline.h"
#include "dwarf/read/session.h"

typedef enum value_class {
    VALUE_OTHER, /* also one that is faulty, and has been reported */
    VALUE_ADDRESS,
    VALUE_NUMBER,
    VALUE_REFERENCE, /* as an offset in .debug_info */
    VALUE_STRING,
    VALUE_BLOCK
} value_class;

typedef struct attribute {
    unsigned name;
    size_t offset; /* of its value in .debug_info */
    value_class class;
    bool may_be_offset; /* into another section, if it is a number */
    uint64_t number;
    const char *string;
    cursor block; /* its offsets are those of .debug_info */
} attribute;

typedef struct code_range {
    uint64_t start, end;
    byte_place start_place, end_place;
} code_range;

typedef struct die_reader {
    dwarf_input *input;
    outline shape;
    Dwarf_Debug debug;
    uint8_t *info; /* libdwarf's copy of .debug_info */
    size_t next_die, next_unit;
    Dwarf_Die handle;
    /* The current DIE: */
    const die_outline *die;
    const unit_outline *unit;
    uint64_t base_address; /* the unit's DW_AT_low_pc */
    VECTOR(attribute) attributes;
    VECTOR(code_range) ranges;
} die_reader;

/* Until the memory of the input's reporter is freed, libdwarf is locked and the strings last. */
void dies_open(die_reader *reader, dwarf_input *input);

/* Moves to the next DIE, and fills `attributes` if `is_wanted` is NULL or says so of its tag, or if
 * it is a unit's root. False at the end, or after a fault that leaves no way on. */
bool dies_next(die_reader *reader, bool (*is_wanted)(uint32_t tag));

/* NULL unless the current DIE has the attribute, in that class. */
const attribute *dies_attribute(const die_reader *reader, unsigned name, value_class class);

/* Fills `ranges` with the code of the current DIE. */
void dies_read_ranges(die_reader *reader);

#endif
