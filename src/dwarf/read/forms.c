#include "dwarf/read/forms.h"

enum {
    DATA16_SIZE = 16
};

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

form_value read_unsized_form(unsigned form, cursor *in)
{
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
