/* The lines of source files, which `.loc` and `.file` name. */
#ifndef PTX_LSP_SOURCE_LINES_H
#define PTX_LSP_SOURCE_LINES_H

#include "tools/ptx-lsp/document/document.h"

/* The URI of the file that a `.file` of the document calls `name`. To free(). */
char *source_uri(const document *doc, const char *name);

/* A Location. `position` counts from 1, and 0 stands for the first line or column. */
json_t *source_location(const document *doc, const char *name, ptx_position position);

/* The file that a PTX_NODE_LOC, PTX_NODE_INLINED_AT or PTX_NODE_FILE names, and the place in it.
 * NULL for any other node, and if the file is not declared. */
const char *source_named_by(const name_index *names, ptx_node node, ptx_position *position);

/* The same for the innermost such node at a place in the document. */
const char *source_named_at(const name_index *names, uint32_t offset, ptx_position *position);

#endif
