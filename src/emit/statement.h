/* The canonical text of one statement. */
#ifndef PTX_EMIT_STATEMENT_H
#define PTX_EMIT_STATEMENT_H

#include "emit/printer.h"
#include "emit/trivia.h"

/* Prints a statement, or a part of one, that starts at column `indent`. Of a function or a
 * section, it prints what comes before the brace. `inside` are the comments between its tokens,
 * which must be as they were parsed. */
void print_any_statement(printer *to, ptx_node node, trivia inside, size_t indent);

/* The column at which a statement that starts at `indent` goes on after a line break. */
static inline size_t hanging_indent(ptx_node_kind kind, size_t indent)
{
    return indent + (kind == PTX_NODE_INSTRUCTION ? OPCODE_WIDTH : INDENT_WIDTH);
}

#endif
