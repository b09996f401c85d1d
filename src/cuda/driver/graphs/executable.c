/* Instantiating, updating and launching graphs. */
#include "cuda/driver/order/stream.h"

enum {
    INSTANTIATE_DEVICE_LAUNCH = 4,
    INSTANTIATE_FLAGS = 15
};

#define ENTER_EXECUTABLE(executable)                                                               \
    ENTER(NEEDS_INIT);                                                                             \
    REQUIRE(object_is(executable, OBJECT_EXECUTABLE))

cuda_status cuGraphInstantiateWithFlags(cuda_graph **out, cuda_graph *graph, uint64_t flags)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    REQUIRE(object_is(graph, OBJECT_GRAPH) && flags <= INSTANTIATE_FLAGS);
    if (flags & INSTANTIATE_DEVICE_LAUNCH)
        return ptx_cuda_unsupported("launching a graph from the device");
    return graph_clone(out, graph, OBJECT_EXECUTABLE);
}

cuda_status cuGraphInstantiateWithParams(cuda_graph **out, cuda_graph *graph,
                                         cuda_instantiation *how)
{
    REQUIRE(how);

    const cuda_status status = cuGraphInstantiateWithFlags(out, graph, how->flags);

    how->failed_node = NULL;
    how->result = status != STATUS_OK;
    return status;
}

cuda_status cuGraphInstantiate_v2(cuda_graph **out, cuda_graph *graph, cuda_node **failed_node,
                                  char *log, size_t log_size)
{
    GIVE(failed_node, NULL);
    if (log && log_size > 0)
        *log = '\0';
    return cuGraphInstantiateWithFlags(out, graph, 0);
}

cuda_status cuGraphExecDestroy(cuda_graph *executable)
{
    ENTER_EXECUTABLE(executable);
    object_delete(executable);
    return STATUS_OK;
}

cuda_status cuGraphUpload(cuda_graph *executable, cuda_stream *stream)
{
    ENTER_EXECUTABLE(executable);
    return stream_submit(stream, &(work){.type = NODE_EMPTY});
}

cuda_status cuGraphLaunch(cuda_graph *executable, cuda_stream *stream)
{
    ENTER_EXECUTABLE(executable);
    return stream_submit(stream, &(work){NODE_GRAPH, .graph = executable});
}

/* Nodes are paired in the order in which they were added. */
static cuda_update_info compare(const cuda_graph *executable, const cuda_graph *graph)
{
    if (executable->nodes.count != graph->nodes.count)
        return (cuda_update_info){.result = UPDATE_ERROR_TOPOLOGY_CHANGED};
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph->nodes.items[i]->twin = executable->nodes.items[i];
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cuda_node *node = graph->nodes.items[i];
        const node_list *before = &node->twin->dependencies, *now = &node->dependencies;

        if (before->count != now->count)
            return (cuda_update_info){UPDATE_ERROR_TOPOLOGY_CHANGED, node, NULL};
        for (size_t j = 0; j < now->count; j++) {
            if (now->items[j]->twin != before->items[j])
                return (cuda_update_info){UPDATE_ERROR_TOPOLOGY_CHANGED, node, now->items[j]};
        }
        if (node->job.type != node->twin->job.type)
            return (cuda_update_info){UPDATE_ERROR_NODE_TYPE_CHANGED, node, NULL};
    }
    return (cuda_update_info){.result = UPDATE_SUCCESS};
}

cuda_status cuGraphExecUpdate_v2(cuda_graph *executable, cuda_graph *graph, cuda_update_info *info)
{
    ENTER_EXECUTABLE(executable);
    REQUIRE(object_is(graph, OBJECT_GRAPH));

    const cuda_update_info found = compare(executable, graph);

    GIVE(info, found);
    REQUIRE_OR(found.result == UPDATE_SUCCESS, GRAPH_EXEC_UPDATE_FAILURE);
    for (size_t i = 0; i < graph->nodes.count; i++)
        TRY(node_set_work(executable->nodes.items[i], &graph->nodes.items[i]->job));
    return STATUS_OK;
}

cuda_status cuGraphExecUpdate(cuda_graph *executable, cuda_graph *graph, cuda_node **node,
                              cuda_update_result *result)
{
    cuda_update_info info = {.result = UPDATE_ERROR};
    const cuda_status status = cuGraphExecUpdate_v2(executable, graph, &info);

    GIVE(node, info.node);
    GIVE(result, info.result);
    return status;
}

cuda_status cuGraphNodeSetEnabled(cuda_graph *executable, cuda_node *node, unsigned is_enabled)
{
    ENTER_EXECUTABLE(executable);
    TRY(graph_find_copy(&node, executable, node));
    REQUIRE(node->job.type <= NODE_MEMSET);
    node->is_disabled = !is_enabled;
    return STATUS_OK;
}

cuda_status cuGraphNodeGetEnabled(cuda_graph *executable, cuda_node *node, unsigned *is_enabled)
{
    ENTER_EXECUTABLE(executable);
    REQUIRE(is_enabled);
    TRY(graph_find_copy(&node, executable, node));
    *is_enabled = !node->is_disabled;
    return STATUS_OK;
}
