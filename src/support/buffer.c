#include "support/buffer.h"

#include <stdio.h>

#include "support/vector.h"

void buffer_grow(buffer *text, size_t extra)
{
    if (extra >= SIZE_MAX / 2 - text->length)
        arena_fail(text->memory, PTX_ERROR_MEMORY);
    text->bytes =
        vector_grow(text->memory, text->bytes, &text->capacity, text->length + extra + 64, 1);
}

/* Most texts are short, so one call both measures and makes them. */
typedef struct draft {
    size_t length;
    char text[256];
} draft;

static void PRINTF_LIKE(3, 0)
    make_draft(arena *memory, draft *out, const char *format, va_list arguments)
{
    va_list copy;

    va_copy(copy, arguments);
    const int length = vsnprintf(out->text, sizeof out->text, format, copy);
    va_end(copy);
    if (length < 0)
        arena_fail(memory, PTX_ERROR_LIMIT);
    out->length = (size_t)length;
}

/* `out` has room for the text and its NUL. */
static char *PRINTF_LIKE(3, 0)
    write_out(char *out, const draft *first, const char *format, va_list arguments)
{
    if (first->length < sizeof first->text)
        memcpy(out, first->text, first->length + 1);
    else
        vsnprintf(out, first->length + 1, format, arguments);
    return out;
}

void buffer_vformat(buffer *text, const char *format, va_list arguments)
{
    draft first;

    make_draft(text->memory, &first, format, arguments);
    write_out(buffer_extend(text, first.length), &first, format, arguments);
}

void buffer_format(buffer *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(text, format, arguments);
    va_end(arguments);
}

char *arena_vformat(arena *memory, const char *format, va_list arguments)
{
    draft first;

    make_draft(memory, &first, format, arguments);
    return write_out(ARENA_ARRAY(memory, char, first.length + 1), &first, format, arguments);
}

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vformat(memory, format, arguments);
    va_end(arguments);
    return text;
}
