/* Showing untrusted bytes in a terminal, or in the log of a CI job. */
#ifndef PTX_SUPPORT_ESCAPE_H
#define PTX_SUPPORT_ESCAPE_H

#include <ptx/print.h>

/* The columns that ptx_print_escaped() uses for a byte that it replaces. */
enum {
    ESCAPE_WIDTH = 4
};

/* The length of the first character if it is valid UTF-8 and safe to show; else 0. */
size_t printable_length(const char *text, size_t length);

/* Writes `\xNN`. False if `write` failed. */
bool write_escape(char byte, ptx_write_fn *write, void *context);

#endif
