/* Not open_memstream(): when glibc's cannot grow, it drops text and sets no error. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for fopencookie() */
#include "tools/common/text_stream.h"

#include <stdlib.h>
#include <string.h>

static ssize_t append(void *cookie, const char *bytes, size_t length)
{
    text_stream *text = cookie;

    if (text->length + length >= text->capacity) {
        const size_t capacity = 2 * text->length + length + 1;
        char *grown = realloc(text->bytes, capacity);

        if (!grown)
            return 0;
        text->bytes = grown;
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    return (ssize_t)length;
}

FILE *text_stream_open(text_stream *text)
{
    *text = (text_stream){.bytes = cli_allocated(malloc(1)), .capacity = 1};
    text->file = cli_allocated(fopencookie(text, "w", (cookie_io_functions_t){.write = append}));
    return text->file;
}

char *text_stream_close(text_stream *text)
{
    const bool is_whole = !ferror(text->file);

    if (fclose(text->file) != 0 || !is_whole)
        cli_out_of_memory();
    text->bytes[text->length] = '\0';
    return text->bytes;
}
