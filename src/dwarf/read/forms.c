#include "dwarf/read/forms.h"

enum {
    DATA16_SIZE = 16
};

size_t form_width(const unit_format *format, unsigned form)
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

static cursor take_string(cursor *in)
{
    const size_t start = in->at;

    read_string(in);
    return (cursor){in->bytes, start, in->overrun ? start : in->at - 1, in->overrun};
}

cursor string_at(cursor section, uint64_t offset)
{
    cursor in = cursor_at(section, offset);

    return take_string(&in);
}

form_value read_form(const unit_format *format, unsigned form, cursor *in)
{
    const size_t width = form_width(format, form);

    if (width != 0)
        return (form_value){.number = read_integer(in, width)};
    switch (form) {
    case DW_FORM_string:
        return (form_value){.bytes = take_string(in)};
    case DW_FORM_block1:
        return (form_value){.bytes = cursor_take(in, read_integer(in, 1))};
    case DW_FORM_block2:
        return (form_value){.bytes = cursor_take(in, read_integer(in, 2))};
    case DW_FORM_block4:
        return (form_value){.bytes = cursor_take(in, read_integer(in, 4))};
    case DW_FORM_block:
    case DW_FORM_exprloc:
        return (form_value){.bytes = cursor_take(in, read_uleb(in))};
    case DW_FORM_data16:
        return (form_value){.bytes = cursor_take(in, DATA16_SIZE)};
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const:
        return (form_value){.number = 1};
    case DW_FORM_sdata:
        return (form_value){.number = (uint64_t)read_sleb(in)};
    default:
        return (form_value){.number = read_uleb(in)};
    }
}
