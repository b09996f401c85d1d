/* Lines in the exact style. */
#ifndef PTX_EMIT_EXACT_H
#define PTX_EMIT_EXACT_H

#include "emit/lines.h"
#include "emit/printer.h"

/* Copies what it can of the line and its trivia from the source. The rest is canonical. */
void print_exact_line(printer *to, const line *next);

#endif
