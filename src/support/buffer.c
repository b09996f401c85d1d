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

static size_t PRINTF_LIKE(2, 0)
    formatted_length(arena *memory, const char *format, va_list arguments)
{
    va_list copy;

    va_copy(copy, arguments);
    const int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length < 0)
        arena_fail(memory, PTX_ERROR_LIMIT);
    return (size_t)length;
}

void buffer_vformat(buffer *text, const char *format, va_list arguments)
{
    const size_t length = formatted_length(text->memory, format, arguments);

    vsnprintf(buffer_extend(text, length), length + 1, format, arguments);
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
    const size_t size = formatted_length(memory, format, arguments) + 1;
    char *text = ARENA_ARRAY(memory, char, size);

    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vformat(memory, format, arguments);
    va_end(arguments);
    return text;
}
