/* Directed graphs over the vertices 0 to count - 1, as arrays. */
#ifndef PTX_SUPPORT_GRAPH_H
#define PTX_SUPPORT_GRAPH_H

#include "support/vector.h"

/* No vertex, and no entry of any other dense array. */
#define NO_INDEX UINT32_MAX

typedef VECTOR(uint32_t) index_list;

typedef struct graph_edge {
    uint32_t from, to;
} graph_edge;

typedef VECTOR(graph_edge) edge_list;

typedef struct digraph {
    uint32_t count;
    const uint32_t *starts; /* of each vertex's run in `targets`, and the end of the last */
    const uint32_t *targets;
} digraph;

/* Each vertex keeps its edges in the order given. Releases `edges`, and leaves it empty. */
digraph graph_new(arena *memory, uint32_t count, edge_list *edges);

digraph graph_reversed(arena *memory, const digraph *graph);

/* For a graph that is made with no list of edges. Turns the degrees of `count` vertices, and a
 * final 0, into the ends of their runs, and returns room for the targets. Filling each run from its
 * end, by `targets[--degrees[from]] = to`, leaves the graph's `starts`. */
uint32_t *graph_start_filling(arena *memory, uint32_t *degrees, uint32_t count);

/* Marks all that a marked vertex leads to. */
void graph_flood(arena *memory, const digraph *graph, bool *marks);

static inline uint32_t graph_degree(const digraph *graph, uint32_t vertex)
{
    return graph->starts[vertex + 1] - graph->starts[vertex];
}

static inline const uint32_t *graph_targets(const digraph *graph, uint32_t vertex)
{
    return graph->targets + graph->starts[vertex];
}

/* `target` points to each vertex that `vertex` has an edge to. */
#define FOR_EACH_TARGET(target, graph, vertex)                                                     \
    for (const uint32_t *(target) = graph_targets(graph, vertex), *const target##_end =            \
                                                                      (target) +                   \
                                                                      graph_degree(graph, vertex); \
         (target) < target##_end; (target)++)

/* An array of NO_INDEX. */
uint32_t *no_index_array(arena *memory, size_t count);

#endif
