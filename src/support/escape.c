#include "support/escape.h"

#include <ptx/print.h>

/* C1 controls, and the marks that reorder the text around them. */
static bool controls_terminal(uint32_t code)
{
    return code < 0xa0 || (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

size_t printable_length(const char *text, size_t length)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;

    if (bytes[0] < 0x80)
        return bytes[0] == '\t' || (bytes[0] >= ' ' && bytes[0] != 0x7f);
    const size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > length)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t at = 1; at < size; at++) {
        if ((bytes[at] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[at] & 0x3fU);
    }
    const bool valid =
        code >= least_code[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return valid && !controls_terminal(code) ? size : 0;
}

ptx_status ptx_print_escaped(const char *text, size_t length, ptx_write_fn *write, void *context)
{
    static const char digits[] = "0123456789abcdef";

    for (size_t at = 0; at < length; at++) {
        const size_t start = at;
        for (size_t size; at < length && (size = printable_length(text + at, length - at));)
            at += size;
        if (at > start && !write(context, text + start, at - start))
            return PTX_ERROR_WRITE;
        if (at == length)
            break;
        const unsigned char byte = (unsigned char)text[at];
        const char escape[ESCAPE_WIDTH] = {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
        if (!write(context, escape, sizeof escape))
            return PTX_ERROR_WRITE;
    }
    return PTX_OK;
}
