#include "support/escape.h"

#include <ptx/print.h>
#include <string.h>

/* C1 controls, and the marks that reorder the text around them. */
static bool controls_terminal(uint32_t code)
{
    return code < 0xa0 || (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

/* The length of the first character, which is not ASCII; 0 if it is not valid UTF-8. */
static size_t decode(const unsigned char *bytes, size_t length, uint32_t *code)
{
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > length)
        return 0;
    *code = bytes[0] & (0x7fU >> size);
    for (size_t at = 1; at < size; at++) {
        if ((bytes[at] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[at] & 0x3fU);
    }
    const bool valid =
        *code >= least_code[size] && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff);
    return valid ? size : 0;
}

size_t printable_length(const char *text, size_t length)
{
    const unsigned char *bytes = (const unsigned char *)text;
    uint32_t code;

    /* GitHub Actions reads this as a command wherever it stands in a line. */
    if (bytes[0] == '#' && length >= 3 && memcmp(text, "##[", 3) == 0)
        return 0;
    if (bytes[0] < 0x80)
        return bytes[0] == '\t' || (bytes[0] >= ' ' && bytes[0] != 0x7f);
    const size_t size = decode(bytes, length, &code);
    return size && !controls_terminal(code) ? size : 0;
}

bool write_escape(char byte, ptx_write_fn *write, void *context)
{
    static const char digits[] = "0123456789abcdef";
    const unsigned char value = (unsigned char)byte;
    const char escape[ESCAPE_WIDTH] = {'\\', 'x', digits[value >> 4], digits[value & 15]};

    return write(context, escape, sizeof escape);
}

/* Unicode's white space, and the characters of no width. */
static bool is_invisible(uint32_t code)
{
    return code == ' ' || code == '\t' || code == 0xa0 || code == 0x1680 ||
           (code >= 0x2000 && code <= 0x200f) || (code >= 0x2028 && code <= 0x202f) ||
           code == 0x205f || code == 0x2060 || code == 0x3000 || code == 0xfeff;
}

/* GitHub Actions reads a line as a command if it starts with "::" once it is trimmed, and any text
 * may come to start a line. Returns where that mark is, or else `length`. */
static size_t find_command_mark(const char *text, size_t length)
{
    size_t at = 0;

    for (size_t size; at < length; at += size) {
        uint32_t code = (unsigned char)text[at];

        size = code < 0x80 ? 1 : decode((const unsigned char *)text + at, length - at, &code);
        if (!size || !is_invisible(code))
            break;
    }
    return at + 1 < length && text[at] == ':' && text[at + 1] == ':' ? at : length;
}

ptx_status ptx_print_escaped(const char *text, size_t length, ptx_write_fn *write, void *context)
{
    const size_t mark = find_command_mark(text, length);

    for (size_t at = 0; at < length; at++) {
        const size_t start = at, end = at <= mark ? mark : length;
        for (size_t size; at < end && (size = printable_length(text + at, length - at));)
            at += size;
        if ((at > start && !write(context, text + start, at - start)) ||
            (at < length && !write_escape(text[at], write, context)))
            return PTX_ERROR_WRITE;
    }
    return PTX_OK;
}
