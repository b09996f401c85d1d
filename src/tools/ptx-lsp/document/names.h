/* Every name of a module in the order of the text, with what it means. */
#ifndef PTX_LSP_NAMES_H
#define PTX_LSP_NAMES_H

#include <ptx/ptx.h>

typedef struct occurrence {
    ptx_span span; /* of the name alone: the `%r` of `%r<4>`, the `%tid` of `%tid.x` */
    ptx_node node;
    ptx_symbol symbol; /* none if it is not declared */
    bool declares;
} occurrence;

typedef struct name_index {
    const ptx_module *module;
    ptx_symbols *symbols;
    occurrence *names;
    size_t count;
} name_index;

/* It has no `symbols` if the module is past the limit on names. */
name_index names_of(const ptx_module *module);
void names_free(name_index *index);

/* The one that starts at `offset`, or NULL. */
const occurrence *name_starting_at(const name_index *index, uint32_t offset);

/* Those that declare or use a symbol, in order. The elements of `%r<4>` count as uses of it, and it
 * counts as their declaration. To free(). */
occurrence *occurrences_of(const name_index *index, ptx_symbol symbol, size_t *count);

/* Where the name stands in a node that declares one. */
ptx_span name_span(const ptx_module *module, ptx_node node);

/* The node, or the nearest above it, that has that kind; else none. */
ptx_node enclosing(const ptx_module *module, ptx_node node, ptx_node_kind kind);

/* Such as ".global"; "" for none. */
const char *space_name(ptx_space space);

#endif
