/* The comments and blank lines around a statement.
 *
 * A statement owns the rest of its last line, and all lines between the statement before and
 * itself. That depends only on the source, so it holds wherever the statement is moved. */
#ifndef PTX_EMIT_TRIVIA_H
#define PTX_EMIT_TRIVIA_H

#include "ast/node.h"

typedef struct trivia {
    ptx_span span;
    size_t first_comment, comment_count; /* in the source's table */
} trivia;

/* `hint` speeds up a series of nearby calls; start it at 0. */

/* What the token at `offset` owns before itself. */
trivia trivia_before(const source *input, uint32_t offset, size_t *hint);

/* What the token that ends at `offset` owns after itself, with the line feed. */
trivia trivia_after(const source *input, uint32_t offset, size_t *hint);

/* The comments inside a span. */
trivia trivia_within(const source *input, ptx_span span, size_t *hint);

/* The text around which a statement's trivia stand. False if it has none. */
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
