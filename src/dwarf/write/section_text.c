#include "dwarf/write/section_text.h"

#include <inttypes.h>

enum {
    BYTES_PER_LINE = 24
};

void put_name(section_text *out, size_t width, const char *name, const char *minus, uint64_t addend)
{
    VECTOR_PUSH(out->bytes.memory, &out->marks,
                (section_mark){out->bytes.length, width, name, minus, addend});
    put_integer(&out->bytes, 0, width);
}

void put_term(section_text *out, size_t width, const dwarf_model *model, const dwarf_term *term)
{
    if (term->name)
        put_name(out, width, dwarf_text(model, term->name), dwarf_text(model, term->minus),
                 term->number);
    else
        put_integer(&out->bytes, term->number, width);
}

/* There are too many bytes for printf(). */
static void print_line(buffer *text, const char *bytes, size_t count)
{
    buffer_string(text, "\n\t.b8 ");

    char *const start = buffer_room(text, count * strlen("255,"));
    char *end = start;

    for (size_t index = 0; index < count; index++) {
        const unsigned byte = (uint8_t)bytes[index];
        if (byte >= 100)
            *end++ = (char)('0' + byte / 100);
        if (byte >= 10)
            *end++ = (char)('0' + byte / 10 % 10);
        *end++ = (char)('0' + byte % 10);
        *end++ = ',';
    }
    text->length += (size_t)(end - start) - strlen(",");
}

static void print_bytes(buffer *text, const char *bytes, size_t count)
{
    for (size_t at = 0; at < count; at += BYTES_PER_LINE)
        print_line(text, bytes + at, count - at < BYTES_PER_LINE ? count - at : BYTES_PER_LINE);
}

static void print_field(buffer *text, const section_mark *field)
{
    buffer_string(text, field->width == 4 ? "\n\t.b32 " : "\n\t.b64 ");
    buffer_string(text, field->name);
    if (*field->minus != '\0')
        buffer_format(text, "-%s", field->minus);
    else if (field->addend != 0)
        buffer_format(text, "+%" PRIu64, field->addend);
}

void print_section(buffer *text, dwarf_section section, const section_text *contents)
{
    const buffer *bytes = &contents->bytes;
    size_t at = 0;

    if (bytes->length == 0)
        return;
    buffer_format(text, "\n.section %s\n{", dwarf_section_name(section));
    for (size_t index = 0; index < contents->marks.count; index++) {
        const section_mark *mark = &contents->marks.items[index];
        print_bytes(text, bytes->bytes + at, mark->offset - at);
        if (mark->width != 0)
            print_field(text, mark);
        at = mark->offset + mark->width;
    }
    print_bytes(text, bytes->bytes + at, bytes->length - at);
    buffer_string(text, "\n}\n");
}
