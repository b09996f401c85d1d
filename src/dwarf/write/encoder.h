/* The state that the writers of DIEs, expressions and lists share. */
#ifndef PTX_DWARF_WRITE_ENCODER_H
#define PTX_DWARF_WRITE_ENCODER_H

#include "dwarf/write/section_text.h"

enum {
    /* A DIE's offset as a ULEB128 number is padded to this, so that no size depends on it. */
    PADDED_ULEB_SIZE = 5
};

/* A field for the offset of a DIE, which is filled when all have one. */
typedef struct die_field {
    section_text *section;
    size_t offset, width; /* a width of PADDED_ULEB_SIZE is for such a number */
    const dwarf_die *die;
    size_t origin; /* what it counts from */
} die_field;

typedef struct encoder {
    arena *memory;
    const dwarf_model *model;
    bool has_offsets; /* the PTX ISA version takes `name+N` */
    section_text sections[DEBUG_SECTION_COUNT];
    VECTOR(die_field) fields;
    VECTOR(size_t) starts; /* of the operations of one expression */
    const dwarf_unit *unit;
    size_t unit_offset;
} encoder;

static inline void put_die_field(encoder *state, section_text *out, size_t width,
                                 const dwarf_die *die, size_t origin)
{
    VECTOR_PUSH(state->memory, &state->fields,
                (die_field){out, out->bytes.length, width, die, origin});
    put_integer(&out->bytes, 0, width);
}

/* Appends an offset into another section. */
static inline void put_offset(encoder *state, section_text *out, dwarf_section section,
                              size_t offset)
{
    if (offset == 0 || state->has_offsets)
        put_name(out, state->unit->format.offset_size, dwarf_section_name(section), "", offset);
    else
        put_integer(&out->bytes, offset, state->unit->format.offset_size);
}

/* Starts a unit of the current format, and returns the field for end_length(). */
static inline size_t begin_unit(const encoder *state, section_text *out)
{
    start_line(out);
    if (state->unit->format.offset_size == 8)
        put_integer(&out->bytes, DWARF64_MARK, 4);
    return begin_length(&out->bytes, state->unit->format.offset_size);
}

#endif
