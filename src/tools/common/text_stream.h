/* A string that is written like a file. These exit when memory runs out. */
#ifndef TOOLS_TEXT_STREAM_H
#define TOOLS_TEXT_STREAM_H

#include "tools/common/cli.h"

/* It must not move while it is open. */
typedef struct text_stream {
    FILE *file;
    char *bytes;
    size_t length;
} text_stream;

static inline FILE *text_stream_open(text_stream *text)
{
    return text->file = cli_allocated(open_memstream(&text->bytes, &text->length));
}

/* The string, to free(). */
static inline char *text_stream_close(text_stream *text)
{
    const bool is_whole = !ferror(text->file);

    return cli_allocated(fclose(text->file) == 0 && is_whole ? text->bytes : NULL);
}

#endif
