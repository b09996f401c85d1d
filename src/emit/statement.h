/* The canonical text of one statement. */
#ifndef PTX_EMIT_STATEMENT_H
#define PTX_EMIT_STATEMENT_H

#include "emit/plain.h"
#include "emit/trivia.h"

/* Prints a statement, or a part of one, that starts at column `indent`. Of a function or a
 * section, it prints what comes before the brace. `inside` are the comments between its tokens,
 * which must be as they were parsed. */
void print_any_statement(printer *to, ptx_node node, trivia inside, size_t indent);

/* The same, by the fast path where there is one. */
static inline void print_statement(printer *to, ptx_node node, trivia inside, size_t indent)
{
    if (inside.comment_count > 0 || !print_plain_statement(to, node, indent))
        print_any_statement(to, node, inside, indent);
}

/* The column at which a statement that starts at `indent` goes on after a line break. */
static inline size_t hanging_indent(ptx_node_kind kind, size_t indent)
{
    return indent + (kind == PTX_NODE_INSTRUCTION ? OPCODE_WIDTH : INDENT_WIDTH);
}

#endif
