#include "parser/characters.h"

#include <inttypes.h>

static const struct lookalike {
    uint16_t first, last;
    char ascii[2];
    char name[28];
} lookalikes[] = {{0x00A0, 0x00A0, " ", "no-break space"},
                  {0x00AD, 0x00AD, "", "soft hyphen"},
                  {0x037E, 0x037E, ";", "Greek question mark"},
                  {0x2000, 0x200A, " ", "typographic space"},
                  {0x200B, 0x200B, "", "zero-width space"},
                  {0x200C, 0x200F, "", "invisible formatting mark"},
                  {0x2010, 0x2013, "-", "typographic dash"},
                  {0x201C, 0x201D, "\"", "curly quotation mark"},
                  {0x2028, 0x2029, "\n", "line separator"},
                  {0x202A, 0x202E, "", "invisible direction mark"},
                  {0x202F, 0x202F, " ", "narrow no-break space"},
                  {0x205F, 0x205F, " ", "mathematical space"},
                  {0x2060, 0x2069, "", "invisible formatting mark"},
                  {0x2212, 0x2212, "-", "minus sign"},
                  {0x3000, 0x3000, " ", "ideographic space"},
                  {0xFEFF, 0xFEFF, "", "byte-order mark"},
                  {0xFF0C, 0xFF0C, ",", "full-width comma"},
                  {0xFF1A, 0xFF1A, ":", "full-width colon"},
                  {0xFF1B, 0xFF1B, ";", "full-width semicolon"}};

/* 0 unless the bytes start with a whole UTF-8 sequence. */
static uint32_t first_code_point(const char *text, size_t length)
{
    const unsigned lead = (unsigned char)text[0];
    const size_t size = 2U + (lead >= 0xE0) + (lead >= 0xF0);
    uint32_t point = lead & 0x7FU >> size;

    if (lead < 0xC2 || lead > 0xF4 || length < size)
        return 0;
    for (size_t index = 1; index < size; index++) {
        if (((unsigned char)text[index] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | ((unsigned char)text[index] & 0x3FU);
    }
    return point;
}

const char *describe_character(buffer *words, const char *text, size_t length)
{
    const uint32_t point = first_code_point(text, length);

    if (point)
        buffer_format(words, "U+%04" PRIX32, point);
    else
        buffer_format(words, "byte 0x%02X", (unsigned char)text[0]);
    for (size_t index = 0; index < COUNT_OF(lookalikes); index++) {
        if (point >= lookalikes[index].first && point <= lookalikes[index].last) {
            buffer_format(words, " (%s)", lookalikes[index].name);
            return lookalikes[index].ascii;
        }
    }
    return NULL;
}
