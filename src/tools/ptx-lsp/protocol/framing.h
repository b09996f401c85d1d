/* The base protocol: headers, an empty line, and as many bytes as Content-Length says. */
#ifndef PTX_LSP_FRAMING_H
#define PTX_LSP_FRAMING_H

#include <stdbool.h>
#include <stdio.h>

typedef struct frame {
    char *body; /* NULL if the headers gave no length */
    size_t length;
    const char *problem; /* with its headers, or NULL */
} frame;

/* Cuts a stream into frames, wherever its pieces end. A zeroed one is ready. */
typedef struct frame_reader {
    char *bytes;
    size_t used, length, capacity; /* those before `used` are dealt with */
    frame next;                    /* as far as its headers have come */
    bool has_header, has_length, is_in_body;
} frame_reader;

void frame_reader_add(frame_reader *reader, const char *bytes, size_t length);

/* False until a whole frame is there. Its body lasts until more is added. After a frame without a
 * usable length, reading goes on at the next "Content-Length:". */
bool frame_reader_next(frame_reader *reader, frame *out);

void frame_reader_free(frame_reader *reader);

/* A failure is left in the stream's error flag. */
void frame_write(FILE *out, const char *body, size_t length);

#endif
