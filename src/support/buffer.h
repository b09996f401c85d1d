/* A growing string of bytes in an arena. Start one as `buffer text = {.memory = memory}`. */
#ifndef PTX_SUPPORT_BUFFER_H
#define PTX_SUPPORT_BUFFER_H

#include <stdarg.h>
#include <string.h>

#include "support/arena.h"

typedef struct buffer {
    arena *memory;
    char *bytes;
    size_t length, capacity;
} buffer;

void buffer_grow(buffer *text, size_t extra);

/* The end of the contents, with room after it for `length` bytes and a NUL. */
static inline char *buffer_room(buffer *text, size_t length)
{
    if (RARELY(text->capacity - text->length <= length))
        buffer_grow(text, length);
    return text->bytes + text->length;
}

/* Appends `length` bytes for the caller to fill. */
static inline char *buffer_extend(buffer *text, size_t length)
{
    char *const added = buffer_room(text, length);

    text->length += length;
    return added;
}

static inline void buffer_append(buffer *text, const void *bytes, size_t length)
{
    if (length > 0)
        memcpy(buffer_extend(text, length), bytes, length);
}

/* The same, for bytes of which at least `piece`, a small constant, may be read. Copying that many
 * takes no call and no branch on the length. */
static inline void buffer_append_padded(buffer *text, const void *bytes, size_t length,
                                        size_t piece)
{
    if (length > piece) {
        buffer_append(text, bytes, length);
        return;
    }
    char *const added = buffer_room(text, piece);

    text->length += length;
    memcpy(added, bytes, piece);
}

static inline void buffer_char(buffer *text, char byte)
{
    *buffer_extend(text, 1) = byte;
}

static inline void buffer_string(buffer *text, const char *string)
{
    buffer_append(text, string, strlen(string));
}

static inline void buffer_repeat(buffer *text, char byte, size_t count)
{
    memset(buffer_extend(text, count), byte, count);
}

/* The contents with a NUL after them, until the buffer next changes. */
static inline const char *buffer_text(buffer *text)
{
    *buffer_extend(text, 0) = '\0';
    return text->bytes;
}

/* Floating-point conversions depend on the locale: don't use them. */
void buffer_format(buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(buffer *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* A formatted string that the arena owns. */
char *arena_format(arena *memory, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vformat(arena *memory, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
