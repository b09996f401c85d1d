/* A walk over a whole module that knows its depth, for output that nests. */
#ifndef PTX_INSPECT_WALK_H
#define PTX_INSPECT_WALK_H

#include <ptx/ptx.h>

typedef struct walk {
    ptx_node node; /* none at the end */
    size_t depth;  /* 0 at the root, and at the end */
} walk;

static inline walk walk_step(const ptx_module *module, walk at)
{
    const ptx_node child = ptx_node_first_child(module, at.node);

    if (child.id)
        return (walk){child, at.depth + 1};
    while (at.depth > 0 && !ptx_node_next_sibling(module, at.node).id)
        at = (walk){ptx_node_parent(module, at.node), at.depth - 1};
    return (walk){ptx_node_next_sibling(module, at.node), at.depth};
}

#endif
