/* Where each unit and DIE of .debug_info starts and ends. libdwarf decodes a DIE, but of a bad one
 * it says only that it is bad, and it passes over a missing end. So it is given only DIEs that have
 * been measured here. */
#ifndef PTX_DWARF_READ_OUTLINE_H
#define PTX_DWARF_READ_OUTLINE_H

#include "dwarf/read/input.h"
#include "support/vector.h"

typedef struct unit_outline {
    size_t offset;
    size_t length_at, length; /* where its length is, and what that should be */
    unsigned version;
    size_t address_size, offset_size;
} unit_outline;

typedef struct die_outline {
    uint32_t offset;
    uint32_t end;   /* of its children too; 0 if a fault comes first */
    uint32_t depth; /* 0 for the root of a unit */
    uint32_t tag;
} die_outline;

typedef struct outline {
    VECTOR(unit_outline) units;
    VECTOR(die_outline) dies;
    size_t measured; /* the bytes before the first fault */
    bool is_whole;
} outline;

/* Stops at the first fault, which it reports: what follows cannot be trusted. */
outline outline_read(dwarf_input *input);

/* NULL if no DIE starts there. */
const die_outline *outline_find(const outline *shape, uint64_t offset);

#endif
