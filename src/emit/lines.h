/* A tree as a series of lines: what both styles print, one after another. */
#ifndef PTX_EMIT_LINES_H
#define PTX_EMIT_LINES_H

#include "emit/trivia.h"

typedef enum line_kind {
    LINE_STATEMENT, /* a whole one, or the head of a function or a section */
    LINE_OPEN,      /* `{` */
    LINE_CLOSE,     /* `}` */
    LINE_END        /* of the module: it has no text, but may own comments */
} line_kind;

typedef struct line {
    line_kind kind;
    ptx_node node;
    size_t depth;  /* of the braces around it */
    ptx_span text; /* in the source; starts at NO_OFFSET if it has none */
    /* Its comments and blank lines are before the first of these offsets in the source, and after
     * the second. They differ from `text` if it replaced another statement, and may be NO_OFFSET.
     */
    uint32_t leading_end, trailing_start;
    bool is_first, is_last; /* whether it starts or ends its statement: a function has many lines */
} line;

typedef struct line_visitor {
    void (*visit)(void *context, const line *next);
    /* May be NULL. Deals with as many statements from `first` on as it likes, short of the last in
     * their list, and returns the first that it leaves to `visit`. */
    ptx_node (*take_run)(void *context, ptx_node first, size_t depth);
    void *context;
} line_visitor;

/* Visits the lines of a module or a statement. With `whole_if_unedited`, a function, block or
 * section that stands as it was parsed is a single line. */
void for_each_line(const ptx_module *module, ptx_node root, bool whole_if_unedited,
                   line_visitor visitor);

#endif
