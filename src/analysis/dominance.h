/* Dominators of any graph: of the reversed control-flow graph, they are post-dominators. */
#ifndef PTX_ANALYSIS_DOMINANCE_H
#define PTX_ANALYSIS_DOMINANCE_H

#include "support/graph.h"

typedef struct flow_dominators {
    /* The vertices that the root reaches, in the tree's preorder. It is also a topological order,
     * but for the edges that close a cycle, so it suits forward dataflow. */
    const uint32_t *order;
    uint32_t count;

    /* By vertex; NO_INDEX for one that is not reached. */
    const uint32_t *parent;   /* the immediate dominator; NO_INDEX for the root */
    const uint32_t *position; /* in `order` */
    const uint32_t *end;      /* the position after the last vertex that it dominates */
} flow_dominators;

flow_dominators flow_dominators_new(arena *memory, const digraph *successors,
                                    const digraph *predecessors, uint32_t root);

static inline bool flow_is_reached(const flow_dominators *tree, uint32_t vertex)
{
    return tree->position[vertex] != NO_INDEX;
}

/* A vertex dominates itself. False if either is not reached. */
static inline bool flow_dominates(const flow_dominators *tree, uint32_t above, uint32_t below)
{
    return tree->position[above] <= tree->position[below] &&
           tree->position[below] < tree->end[above];
}

/* The dominance frontier of each vertex. Frontiers can be quadratic in the graph's size: this gives
 * up, and returns false, past `limit` members in all. */
bool flow_frontiers(arena *memory, const flow_dominators *tree, const digraph *predecessors,
                    size_t limit, digraph *out);

#endif
