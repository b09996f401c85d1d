/* Comments in the canonical style. */
#ifndef PTX_EMIT_COMMENTS_H
#define PTX_EMIT_COMMENTS_H

#include "emit/printer.h"
#include "emit/trivia.h"

/* Starts a line at `indent`, after the comments and the blank line that come before it. */
void print_leading(printer *to, trivia before, size_t indent);

/* The same before a closing brace or the end, where no line starts and no blank one is kept. */
void print_dangling(printer *to, trivia before, size_t indent);

/* Prints comments after a line's code: at the comment column if `aligned`, else after a space. */
void print_trailing(printer *to, trivia after, bool aligned, size_t indent);

/* Prints a statement's inner comments a line each, for when its tokens have changed. */
void print_displaced(printer *to, trivia inside, size_t indent);

/* Puts a statement's inner comments back between its tokens, which are the output from `start` on.
 * Lines that a comment breaks go on at `indent`. */
void weave_comments(printer *to, size_t start, trivia inside, size_t indent);

#endif
