/* Directed graphs over the vertices 0 to count - 1, as arrays. */
#ifndef PTX_ANALYSIS_GRAPH_H
#define PTX_ANALYSIS_GRAPH_H

#include "support/vector.h"

/* No vertex, block, instruction or loop. */
#define FLOW_NONE UINT32_MAX

typedef VECTOR(uint32_t) flow_indices;

typedef struct flow_edge {
    uint32_t from, to;
} flow_edge;

typedef VECTOR(flow_edge) flow_edges;

typedef struct flow_graph {
    uint32_t count;
    const uint32_t *starts; /* of each vertex's run in `targets`, and the end of the last */
    const uint32_t *targets;
} flow_graph;

/* Each vertex keeps its edges in the order given. Releases `edges`, and leaves it empty. */
flow_graph flow_graph_new(arena *memory, uint32_t count, flow_edges *edges);

flow_graph flow_graph_reversed(arena *memory, const flow_graph *graph);

/* Marks all that a marked vertex leads to. */
void flow_graph_flood(arena *memory, const flow_graph *graph, bool *marks);

static inline uint32_t flow_degree(const flow_graph *graph, uint32_t vertex)
{
    return graph->starts[vertex + 1] - graph->starts[vertex];
}

static inline const uint32_t *flow_targets(const flow_graph *graph, uint32_t vertex)
{
    return graph->targets + graph->starts[vertex];
}

/* `target` points to each vertex that `vertex` has an edge to. */
#define FOR_EACH_TARGET(target, graph, vertex)                                                     \
    for (const uint32_t *(target) = flow_targets(graph, vertex), *const target##_end =             \
                                                                     (target) +                    \
                                                                     flow_degree(graph, vertex);   \
         (target) < target##_end; (target)++)

/* An array of FLOW_NONE. */
uint32_t *flow_none_array(arena *memory, size_t count);

#endif
