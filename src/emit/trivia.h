/* The comments and blank lines around a statement.
 *
 * A statement owns the rest of its last line, and all lines between the statement before and
 * itself. That depends only on the source, so it holds wherever the statement is moved. */
#ifndef PTX_EMIT_TRIVIA_H
#define PTX_EMIT_TRIVIA_H

#include "ast/node.h"

#define NO_OFFSET UINT32_MAX

typedef struct trivia {
    ptx_span span;
    size_t first_comment, comment_count; /* in the source's table */
} trivia;

/* `hint` is the index of the comment at which the last call stopped, so that calls in the order of
 * the text need no search. Start it at 0. */

/* What the token at `offset` owns before itself. */
trivia trivia_before(const source *input, uint32_t offset, size_t *hint);

/* What the token that ends at `offset` owns after itself, with the line feed. */
trivia trivia_after(const source *input, uint32_t offset, size_t *hint);

/* The comments inside a span. */
trivia trivia_within(const source *input, ptx_span span, size_t *hint);

/* The span around which a statement's trivia stand: its own text, or that of the statement whose
 * comments it took over. False if it came from another module, and so has neither. */
static inline bool trivia_anchor(const ptx_module *module, ptx_node statement, ptx_span *anchor)
{
    if (node_has_flag(module, statement, NODE_TRIVIA_SET)) {
        *anchor = node_side_span(module, statement, NODE_TRIVIA_SET);
        return true;
    }
    *anchor = node_span(module, statement);
    return !node_has_flag(module, statement, NODE_UNSOURCED);
}

#endif
