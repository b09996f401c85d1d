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

/* The bytes of a form that holds one integer of a fixed size; else 0. */
static inline size_t form_width(const unit_format *format, unsigned form)
{
    static const uint8_t widths[] = {
        [DW_FORM_data1] = 1,    [DW_FORM_data2] = 2,    [DW_FORM_data4] = 4,
        [DW_FORM_data8] = 8,    [DW_FORM_ref1] = 1,     [DW_FORM_ref2] = 2,
        [DW_FORM_ref4] = 4,     [DW_FORM_ref8] = 8,     [DW_FORM_flag] = 1,
        [DW_FORM_ref_sig8] = 8, [DW_FORM_ref_sup4] = 4, [DW_FORM_ref_sup8] = 8,
        [DW_FORM_strx1] = 1,    [DW_FORM_strx2] = 2,    [DW_FORM_strx3] = 3,
        [DW_FORM_strx4] = 4,    [DW_FORM_addrx1] = 1,   [DW_FORM_addrx2] = 2,
        [DW_FORM_addrx3] = 3,   [DW_FORM_addrx4] = 4};

    switch (form) {
    case DW_FORM_addr:
        return format->address_size;
    case DW_FORM_ref_addr:
        return format->version == 2 ? format->address_size : format->offset_size;
    case DW_FORM_strp:
    case DW_FORM_line_strp:
    case DW_FORM_strp_sup:
    case DW_FORM_sec_offset:
        return format->offset_size;
    default:
        return widths[form];
    }
}

form_value read_unsized_form(unsigned form, cursor *in);

/* `form` is a known one, and not DW_FORM_indirect. */
static inline form_value read_form(const unit_format *format, unsigned form, cursor *in)
{
    const size_t width = form_width(format, form);

    return width != 0 ? (form_value){.number = read_integer(in, width)}
                      : read_unsized_form(form, in);
}

/* The string at an offset in the section, without its NUL. It is overrun if there is none. */
cursor string_at(cursor section, uint64_t offset);

#endif
