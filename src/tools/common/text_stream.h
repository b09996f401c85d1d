/* A string that is written like a file. These exit when memory runs out. */
#ifndef TOOLS_TEXT_STREAM_H
#define TOOLS_TEXT_STREAM_H

#include "tools/common/cli.h"

/* It must not move while it is open. `bytes` and `length` are as of the last flush. */
typedef struct text_stream {
    FILE *file;
    char *bytes;
    size_t length, capacity;
} text_stream;

FILE *text_stream_open(text_stream *text);

/* The string, to free(). */
char *text_stream_close(text_stream *text);

#endif
