/* The nodes and edges of a graph. Edge data only loosens an order, so it is not kept. */
#include <string.h>

#include "cuda/driver/order/graph.h"

#define ENTER_GRAPH(graph)                                                                         \
    ENTER(NEEDS_INIT);                                                                             \
    REQUIRE(object_is(graph, OBJECT_GRAPH))

#define ENTER_NODE(node)                                                                           \
    ENTER(NEEDS_INIT);                                                                             \
    REQUIRE(object_is(node, OBJECT_NODE))

cuda_status cuGraphDestroy(cuda_graph *graph)
{
    ENTER_GRAPH(graph);
    object_delete(graph);
    return STATUS_OK;
}

cuda_status cuGraphClone(cuda_graph **out, cuda_graph *graph)
{
    ENTER_GRAPH(graph);
    return graph_clone(out, graph, OBJECT_GRAPH);
}

cuda_status cuGraphNodeFindInClone(cuda_node **out, cuda_node *original, cuda_graph *clone)
{
    ENTER_GRAPH(clone);
    REQUIRE(out);
    return graph_find_copy(out, clone, original);
}

cuda_status cuGraphDestroyNode(cuda_node *node)
{
    ENTER_NODE(node);

    cuda_graph *graph = node->graph;

    node_list_remove(&graph->nodes, node);
    for (size_t i = 0; i < graph->nodes.count; i++)
        node_list_remove(&graph->nodes.items[i]->dependencies, node);
    object_delete(node);
    return STATUS_OK;
}

cuda_status cuGraphNodeGetType(cuda_node *node, cuda_node_type *type)
{
    ENTER_NODE(node);
    REQUIRE(type);
    *type = node->job.type;
    return STATUS_OK;
}

/* A list for the program: with no room it only counts, and room that is left over is zeroed. */
typedef struct answer {
    cuda_node **nodes;
    size_t room, *count;
} answer;

static answer start_answer(cuda_node **nodes, cuda_edge_data *data, size_t *count)
{
    const answer made = {nodes, nodes ? *count : SIZE_MAX, count};

    if (nodes)
        memset(nodes, 0, *count * sizeof(cuda_node *));
    if (nodes && data)
        memset(data, 0, *count * sizeof *data);
    *count = 0;
    return made;
}

static void answer_with(const answer *list, cuda_node *node)
{
    if (*list->count == list->room)
        return;
    if (list->nodes)
        list->nodes[*list->count] = node;
    ++*list->count;
}

static cuda_status list_nodes(const node_list *all, cuda_node **nodes, cuda_edge_data *data,
                              size_t *count, bool only_roots)
{
    REQUIRE(count);

    const answer list = start_answer(nodes, data, count);

    for (size_t i = 0; i < all->count; i++) {
        if (!only_roots || all->items[i]->dependencies.count == 0)
            answer_with(&list, all->items[i]);
    }
    return STATUS_OK;
}

cuda_status cuGraphGetNodes(cuda_graph *graph, cuda_node **nodes, size_t *count)
{
    ENTER_GRAPH(graph);
    return list_nodes(&graph->nodes, nodes, NULL, count, false);
}

cuda_status cuGraphGetRootNodes(cuda_graph *graph, cuda_node **nodes, size_t *count)
{
    ENTER_GRAPH(graph);
    return list_nodes(&graph->nodes, nodes, NULL, count, true);
}

cuda_status cuGraphNodeGetDependencies_v2(cuda_node *node, cuda_node **nodes, cuda_edge_data *data,
                                          size_t *count)
{
    ENTER_NODE(node);
    return list_nodes(&node->dependencies, nodes, data, count, false);
}

cuda_status cuGraphNodeGetDependentNodes_v2(cuda_node *node, cuda_node **nodes,
                                            cuda_edge_data *data, size_t *count)
{
    ENTER_NODE(node);
    REQUIRE(count);

    const node_list *all = &node->graph->nodes;
    const answer list = start_answer(nodes, data, count);

    for (size_t i = 0; i < all->count; i++) {
        if (node_list_has(&all->items[i]->dependencies, node))
            answer_with(&list, all->items[i]);
    }
    return STATUS_OK;
}

cuda_status cuGraphGetEdges_v2(cuda_graph *graph, cuda_node **from, cuda_node **to,
                               cuda_edge_data *data, size_t *count)
{
    ENTER_GRAPH(graph);
    REQUIRE(count && !from == !to);

    size_t same_count = *count;
    const answer starts = start_answer(from, data, count);
    const answer ends = start_answer(to, NULL, &same_count);

    for (size_t i = 0; i < graph->nodes.count; i++) {
        cuda_node *node = graph->nodes.items[i];

        for (size_t j = 0; j < node->dependencies.count; j++) {
            answer_with(&starts, node->dependencies.items[j]);
            answer_with(&ends, node);
        }
    }
    return STATUS_OK;
}

static cuda_status change_edges(cuda_graph *graph, cuda_node *const *from, cuda_node *const *to,
                                size_t count, bool adds)
{
    ENTER_GRAPH(graph);
    TRY(graph_check_nodes(graph, from, count));
    TRY(graph_check_nodes(graph, to, count));
    for (size_t i = 0; i < count; i++)
        REQUIRE(from[i] != to[i] && node_list_has(&to[i]->dependencies, from[i]) != adds);
    for (size_t i = 0; i < count; i++) {
        if (adds)
            TRY(node_list_join(&to[i]->dependencies, &from[i], 1));
        else
            node_list_remove(&to[i]->dependencies, from[i]);
    }
    return STATUS_OK;
}

cuda_status cuGraphAddDependencies_v2(cuda_graph *graph, cuda_node *const *from,
                                      cuda_node *const *to, const cuda_edge_data *data,
                                      size_t count)
{
    (void)data;
    return change_edges(graph, from, to, count, true);
}

cuda_status cuGraphRemoveDependencies_v2(cuda_graph *graph, cuda_node *const *from,
                                         cuda_node *const *to, const cuda_edge_data *data,
                                         size_t count)
{
    (void)data;
    return change_edges(graph, from, to, count, false);
}

/* The same calls, from before there was edge data. */

cuda_status cuGraphAddDependencies(cuda_graph *graph, cuda_node *const *from, cuda_node *const *to,
                                   size_t count)
{
    return change_edges(graph, from, to, count, true);
}

cuda_status cuGraphRemoveDependencies(cuda_graph *graph, cuda_node *const *from,
                                      cuda_node *const *to, size_t count)
{
    return change_edges(graph, from, to, count, false);
}

cuda_status cuGraphGetEdges(cuda_graph *graph, cuda_node **from, cuda_node **to, size_t *count)
{
    return cuGraphGetEdges_v2(graph, from, to, NULL, count);
}

cuda_status cuGraphNodeGetDependencies(cuda_node *node, cuda_node **nodes, size_t *count)
{
    return cuGraphNodeGetDependencies_v2(node, nodes, NULL, count);
}

cuda_status cuGraphNodeGetDependentNodes(cuda_node *node, cuda_node **nodes, size_t *count)
{
    return cuGraphNodeGetDependentNodes_v2(node, nodes, NULL, count);
}
