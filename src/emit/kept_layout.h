/* Where the canonical style yields to the layout of the source, because comments depend on it. */
#ifndef PTX_EMIT_KEPT_LAYOUT_H
#define PTX_EMIT_KEPT_LAYOUT_H

#include "ast/node.h"

typedef enum layout_rule {
    /* From `// ptxfmt: off` to `// ptxfmt: on`: all white space stays. */
    KEEP_SPACING,
    /* What a `ptx-lint: disable=` comment covers: no line is split or joined. */
    KEEP_LINES,
    /* A comment that follows code and goes on below, as one block comment or as `//` comments in
     * one column: its lines move sideways together. */
    KEEP_ALIGNMENT,
    LAYOUT_RULE_COUNT
} layout_rule;

/* A zeroed one keeps nothing. */
typedef struct kept_layout {
    VECTOR(ptx_span)
    spans[LAYOUT_RULE_COUNT]; /* in the parsed text; starts and ends are in order */
    bool is_needed;           /* whether there is any span */
} kept_layout;

kept_layout kept_layout_find(arena *memory, const ptx_module *module);

/* The first span of the rule that ends at or after `offset`; if none does, one past all text. */
ptx_span kept_span_from(const kept_layout *kept, layout_rule rule, uint32_t offset);

/* The first offset, from `offset` on, at which any rule holds. Both ends of a span count. */
uint32_t kept_layout_next(const kept_layout *kept, uint32_t offset);

/* The column of text[offset], counted from 0, where the line starts at text[first] or later. */
size_t column_at(const char *text, size_t first, size_t offset, size_t tab_width);

enum {
    TAB_WIDTH = 8
};

#endif
