/* The rows of a table in an initialiser: the line breaks at its commas, which the style keeps. */
#ifndef PTX_EMIT_ROWS_H
#define PTX_EMIT_ROWS_H

#include "emit/printer.h"

/* Whether the declaration has several lines in the source, and its nodes still stand as they do
 * there. */
bool may_have_rows(const ptx_module *module, ptx_node declaration);

/* Whether a node of such a declaration is an element of a list, and has a line break between itself
 * and the one before. A break next to a comment does not count: the comment keeps it anyway. */
bool starts_row(const printer *to, ptx_node node);

#endif
