/* A section that is being encoded for PTX: bytes, among which some fields are names. */
#ifndef PTX_DWARF_WRITE_SECTION_TEXT_H
#define PTX_DWARF_WRITE_SECTION_TEXT_H

#include "dwarf/model/model.h"

/* A field that the assembler fills in, or with a width of 0 the start of a line. */
typedef struct section_mark {
    size_t offset, width;
    const char *name, *minus;
    uint64_t addend;
} section_mark;

typedef struct section_text {
    buffer bytes;
    VECTOR(section_mark) marks;
} section_text;

static inline void start_line(section_text *out)
{
    VECTOR_PUSH(out->bytes.memory, &out->marks, (section_mark){.offset = out->bytes.length});
}

/* Appends `name - minus + addend`. The names must last; `minus` may be empty. */
void put_name(section_text *out, size_t width, const char *name, const char *minus,
              uint64_t addend);

void put_term(section_text *out, size_t width, const dwarf_model *model, const dwarf_term *term);

/* Appends a `.section` directive to `text`, unless the section is empty. */
void print_section(buffer *text, dwarf_section section, const section_text *contents);

#endif
