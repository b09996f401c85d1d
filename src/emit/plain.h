/* The few plain forms that make up most of a compiler's output, printed without a walk of the tree
 * and with one test for room. print_any_statement() alone defines the style, and tests compare the
 * two. */
#ifndef PTX_EMIT_PLAIN_H
#define PTX_EMIT_PLAIN_H

#include "emit/statement.h"

/* False, with nothing printed, for any other statement and for one that does not fit its line. */
bool print_plain_statement(printer *to, ptx_node statement, size_t indent);

/* print_any_statement(), by the fast path where there is one. */
static inline void print_statement(printer *to, ptx_node node, trivia inside, size_t indent)
{
    if (inside.comment_count > 0 || !print_plain_statement(to, node, indent))
        print_any_statement(to, node, inside, indent);
}

/* Gives what print_canonical_line() would. Most lines are a plain statement inside braces that
 * stands as it was parsed, with no comment near it. Prints some kilobytes of those, each after a
 * line feed, but never the first or last of a list. Returns the first that it did not print. */
ptx_node print_bare_lines(printer *to, ptx_node first, size_t depth);

#endif
