#include "dwarf/bytes.h"

void put_uleb(buffer *out, uint64_t value)
{
    for (; value > LEB_MASK; value >>= LEB_BITS)
        put_byte(out, (unsigned)(value & LEB_MASK) | LEB_MORE);
    put_byte(out, (unsigned)value);
}

void put_sleb(buffer *out, int64_t value)
{
    while (value < -LEB_SIGN || value >= LEB_SIGN) {
        const int64_t low = value & LEB_MASK;
        put_byte(out, (unsigned)low | LEB_MORE);
        value = (value - low) / LEB_MORE;
    }
    put_byte(out, (unsigned)(value & LEB_MASK));
}

void store_padded_uleb(char *place, uint64_t value, size_t width)
{
    for (size_t index = 0; index < width; index++, value >>= LEB_BITS)
        place[index] = (char)((value & LEB_MASK) | (index + 1 < width ? LEB_MORE : 0));
}

size_t begin_length(buffer *out, size_t width)
{
    put_integer(out, 0, width);
    return out->length - width;
}

void end_length(buffer *out, size_t field, size_t width)
{
    store_integer(out->bytes + field, out->length - field - width, width);
}

cursor cursor_take_unit(cursor *in, size_t *offset_size)
{
    const uint64_t length = read_integer(in, 4);

    *offset_size = length == DWARF64_MARK ? 8 : 4;
    return cursor_take(in, length == DWARF64_MARK ? read_integer(in, 8) : length);
}

uint64_t read_leb(cursor *in, bool is_signed)
{
    uint64_t value = 0;
    size_t shift = 0;

    for (size_t at = in->at; !in->overrun && at < in->end; at++) {
        const uint8_t byte = in->bytes[at];
        if (shift < 64)
            value |= (uint64_t)(byte & LEB_MASK) << shift;
        shift += LEB_BITS;
        if (!(byte & LEB_MORE)) {
            in->at = at + 1;
            return is_signed && (byte & LEB_SIGN) && shift < 64 ? value | UINT64_MAX << shift
                                                                : value;
        }
    }
    in->overrun = true;
    return 0;
}

const char *read_string(cursor *in)
{
    const uint8_t *start = cursor_has_more(in) ? in->bytes + in->at : NULL;
    const uint8_t *nul = start ? memchr(start, 0, in->end - in->at) : NULL;

    if (!nul) {
        in->overrun = true;
        return "";
    }
    in->at += (size_t)(nul - start) + 1;
    return (const char *)start;
}
