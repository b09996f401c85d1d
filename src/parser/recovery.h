/* Going on after a syntax error, so that one mistake gives one message. */
#ifndef PTX_PARSER_RECOVERY_H
#define PTX_PARSER_RECOVERY_H

#include "parser/parser.h"

/* Reports the error at the lookahead, in the statement that starts at `span->start`, and moves the
 * lexer to where the next statement seems to start. Returns an error node for the text between,
 * if there is any, and sets `*span` to it. */
ptx_node recover(parser *p, ptx_span *span);

/* Joins a function's body to its broken header. */
ptx_node adopt_body(parser *p, ptx_node error, ptx_node body);

#endif
