/* Graphs of work. An instantiated graph is a clone whose nodes have been put in an order. */
#ifndef CUDA_DRIVER_GRAPH_H
#define CUDA_DRIVER_GRAPH_H

#include "cuda/driver/order/work.h"

struct cuda_node {
    object base;
    cuda_graph *graph;
    work job;
    node_list dependencies;
    uint64_t origin; /* the id of the node that it was cloned from */
    bool is_disabled;
    bool is_done;    /* in a graph that has begun */
    bool is_marked;  /* these two serve one walk at a time */
    cuda_node *twin; /* in the latest clone */
};

struct cuda_graph {
    object base;
    node_list nodes; /* oldest first */
    node_list order; /* of an instantiated one: each after its dependencies */
    mark *launched;  /* of such a one too: the end of its latest launch; or NULL */
};

bool node_list_has(const node_list *list, const cuda_node *node);
cuda_status node_list_add(node_list *list, cuda_node *node);

/* Adds those that it lacks. */
cuda_status node_list_join(node_list *list, cuda_node *const *nodes, size_t count);

void node_list_remove(node_list *list, const cuda_node *node);

/* STATUS_INVALID_VALUE unless all are nodes of the graph. */
cuda_status graph_check_nodes(const cuda_graph *graph, cuda_node *const *nodes, size_t count);

cuda_status graph_add(cuda_node **out, cuda_graph *graph, cuda_node *const *dependencies,
                      size_t count, const work *asked);

/* The work must be of the node's type. */
cuda_status node_set_work(cuda_node *node, const work *asked);

/* `kind` is OBJECT_GRAPH, or OBJECT_EXECUTABLE to instantiate it. */
cuda_status graph_clone(cuda_graph **out, const cuda_graph *graph, object_kind kind);

/* The node of a clone that was made from `original`. */
cuda_status graph_find_copy(cuda_node **out, const cuda_graph *clone, const cuda_node *original);

/* Like work_copy(), for work that a stream is given. It gets its marks, and its own copy of a
 * graph.
 */
cuda_status graph_take_work(const work *asked, work *out);
void graph_drop_work(work *job);

/* Like work_perform(), for that. A graph goes on until a kernel fails, or all that is left waits.
 */
cuda_status graph_perform(work *job, attempt *now);

#endif
