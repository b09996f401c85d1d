/* The output of `cuobjdump -ptx`: modules between headings. */
#ifndef TOOLS_LISTING_H
#define TOOLS_LISTING_H

#include <stdbool.h>
#include <stddef.h>

typedef struct text_slice {
    const char *start; /* NULL for none */
    size_t length;
} text_slice;

typedef struct listing {
    const char *at, *end;
    size_t lines_read;
    char line_end; /* CR if the text has no LF */
    /* Of the module that was found last: */
    text_slice text, member, architecture;
    size_t first_line;
} listing;

/* Whether the text, of which the first few kilobytes are enough, starts as a listing does. */
bool is_listing(const char *text, size_t length);

listing listing_start(const char *text, size_t length);

/* Finds the next module; false after the last. */
bool listing_next(listing *reader);

#endif
