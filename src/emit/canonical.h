/* Lines in the canonical style. */
#ifndef PTX_EMIT_CANONICAL_H
#define PTX_EMIT_CANONICAL_H

#include "emit/lines.h"
#include "emit/printer.h"

/* Ends the last line, if that is open, and prints this one with its indentation and comments. */
void print_canonical_line(printer *to, const line *next);

/* Prints only its tokens and the comments between them. */
void print_canonical_code(printer *to, const line *next);

/* The union of the flags of the nodes that the line prints; 0 if none of them was edited. */
unsigned line_flags(const ptx_module *module, const line *next);

#endif
