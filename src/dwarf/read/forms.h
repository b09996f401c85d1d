/* The forms in which DWARF 2 to 5 encode a value. */
#ifndef PTX_DWARF_READ_FORMS_H
#define PTX_DWARF_READ_FORMS_H

#include "dwarf/constants.h"
#include "dwarf/read/input.h"

typedef struct unit_format {
    unsigned version;
    size_t address_size, offset_size;
} unit_format;

/* A value as it stands in the bytes, before any offset or index is followed. */
typedef struct form_value {
    uint64_t number;
    cursor bytes; /* of a block, or of a string without its NUL */
} form_value;

/* `form` is a known one, and not DW_FORM_indirect. */
form_value read_form(const unit_format *format, unsigned form, cursor *in);

/* The bytes of a form that holds one integer of a fixed size; else 0. */
size_t form_width(const unit_format *format, unsigned form);

/* The string at an offset in the section, without its NUL. It is overrun if there is none. */
cursor string_at(cursor section, uint64_t offset);

#endif
