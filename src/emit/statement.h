/* The canonical text of one statement. */
#ifndef PTX_EMIT_STATEMENT_H
#define PTX_EMIT_STATEMENT_H

#include "emit/printer.h"
#include "emit/trivia.h"

/* Prints a statement, or a part of one, that starts at column `indent`. Of a function or a
 * section, it prints what comes before the brace. `inside` are the comments between its tokens,
 * which must be as they were parsed. */
void print_statement(printer *to, ptx_node node, trivia inside, size_t indent);

#endif
