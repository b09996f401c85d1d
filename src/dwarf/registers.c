#include "dwarf/registers.h"

static bool is_name_character(uint8_t byte)
{
    return (uint8_t)(byte - '0') <= 9 || (uint8_t)((byte | 0x20) - 'a') <= 'z' - 'a' ||
           byte == '%' || byte == '_' || byte == '$' || byte == '.';
}

const char *read_register_name(cursor operand, register_spelling *storage)
{
    char *const end = storage->text + LONGEST_REGISTER_NAME;
    char *start = end;
    unsigned pending = 0, bit_count = 0;

    for (unsigned byte = LEB_MORE; byte & LEB_MORE || pending != 0;) {
        if (byte & LEB_MORE) {
            byte = operand.at < operand.end ? operand.bytes[operand.at++] : 0;
            pending |= (byte & LEB_MASK) << bit_count;
            bit_count += LEB_BITS;
        }
        if (bit_count < 8 && byte & LEB_MORE)
            continue;
        if (start == storage->text || !is_name_character((uint8_t)pending))
            return NULL;
        *--start = (char)pending;
        pending >>= 8;
        bit_count -= 8;
    }
    *end = '\0';
    /* One letter is as likely to be a machine's register, such as 65. */
    return end - start > 1 ? start : NULL;
}

void put_register_name(buffer *out, const char *name)
{
    unsigned pending = 0, bit_count = 0;

    for (size_t left = strlen(name); left > 0 || pending != 0;) {
        if (bit_count < LEB_BITS && left > 0) {
            pending |= (unsigned)(uint8_t)name[--left] << bit_count;
            bit_count += 8;
        }
        const unsigned low = pending & LEB_MASK;
        pending >>= LEB_BITS;
        bit_count -= LEB_BITS;
        put_byte(out, left > 0 || pending != 0 ? low | LEB_MORE : low);
    }
}
