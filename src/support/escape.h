/* Showing untrusted bytes in a terminal. */
#ifndef PTX_SUPPORT_ESCAPE_H
#define PTX_SUPPORT_ESCAPE_H

#include <ptx/core.h>

/* The columns that ptx_print_escaped() uses for a byte that it replaces. */
enum {
    ESCAPE_WIDTH = 4
};

/* The length of the first character if it is valid UTF-8 and safe to show; else 0. */
size_t printable_length(const char *text, size_t length);

#endif
