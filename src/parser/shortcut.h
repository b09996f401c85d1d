/* The few plain forms that make up most of a compiler's output, read without Bison, whose tables
 * would take a fifth of a tool's time.
 *
 * The grammar alone defines the language. A statement that is not surely one of these is left to
 * it, and so is every error. Fragments take no shortcut, which lets tests compare the two ways. */
#ifndef PTX_PARSER_SHORTCUT_H
#define PTX_PARSER_SHORTCUT_H

#include "parser/parser.h"

/* Each adds the plain statements that come next to its node, and returns that. The grammar must
 * have read no token past the last statement. */
ptx_node take_plain_statements(parser *p, ptx_node block);
ptx_node take_plain_data(parser *p, ptx_node section);

#endif
