/* The debug information of ISA 9.4 about a compiler's intermediate code: `.loc_intermediate` and
 * `.nv_intermediate_source_section`. Little in the library reads them, so the tree holds each as
 * the text of a PTX_NODE_UNKNOWN. */
#ifndef PTX_RESOLVE_INTERMEDIATE_H
#define PTX_RESOLVE_INTERMEDIATE_H

#include "ast/node.h"
#include "lexer/lexer.h"

bool is_intermediate_loc(const ptx_module *module, ptx_node node);
bool is_intermediate_source(const ptx_module *module, ptx_node node);

static inline bool is_intermediate(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_UNKNOWN &&
           (is_intermediate_loc(module, node) || is_intermediate_source(module, node));
}

/* Finds the next index of a `.file` in the text of such a node, and its place there. */
bool intermediate_next_file(lexer *text, uint64_t *index, ptx_span *place);

#endif
