/* Adding nodes, and reading and changing their work. The calls for each type of node come down to
 * those that take a cuda_node_parameters. */
#include "cuda/driver/memory/allocation.h"
#include "cuda/driver/order/graph.h"

enum {
    GRAPH_MEMORY_USED_MOST = 1,
    GRAPH_MEMORY_RESERVED_MOST = 3,
    CONDITION_HAS_DEFAULT = 1
};

static cuda_pool *graph_pool;

static cuda_status work_from(const cuda_node_parameters *given, work *out)
{
    REQUIRE(given);
    *out = (work){.type = given->type};
    switch (given->type) {
    case NODE_KERNEL:
        out->launch.call = given->kernel.call;
        if (!out->launch.call.function)
            out->launch.call.function = given->kernel.kernel;
        return STATUS_OK;
    case NODE_MEMCPY:
        out->copy = given->memcpy.copy;
        return STATUS_OK;
    case NODE_MEMSET:
        out->fill = given->fill;
        return STATUS_OK;
    case NODE_HOST:
        out->host = given->host;
        return STATUS_OK;
    case NODE_GRAPH:
        out->graph = given->graph;
        return STATUS_OK;
    case NODE_WAIT_EVENT:
    case NODE_EVENT_RECORD:
        out->event = given->event;
        return STATUS_OK;
    case NODE_MEM_FREE:
        out->memory = given->freed;
        return STATUS_OK;
    case NODE_CONDITIONAL:
        out->conditional = given->conditional;
        out->conditional.bodies = NULL;
        return STATUS_OK;
    case NODE_MEM_ALLOC: /* only adding the node gives it memory */
    case NODE_EMPTY:
        return STATUS_OK;
    case NODE_BATCH_MEM_OP:
        break;
    }
    return ptx_cuda_unsupported("a graph node for a semaphore or a batch");
}

static cuda_status reserve(cuda_graph_allocation *request, work *asked)
{
    allocation *memory;

    REQUIRE(request->size > 0);
    if (!graph_pool && !(graph_pool = object_new(OBJECT_POOL, sizeof *graph_pool, NULL, NULL)))
        return STATUS_OUT_OF_MEMORY;
    TRY(allocation_from_pool(graph_pool, request->size, &memory));
    memory->is_freed = true;
    asked->memory = request->address = memory->address;
    return STATUS_OK;
}

cuda_status cuGraphConditionalHandleCreate(cuda_address *out, cuda_graph *graph,
                                           cuda_context *context, unsigned value, unsigned flags)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    allocation *condition;

    REQUIRE(out && object_is(graph, OBJECT_GRAPH) && flags <= CONDITION_HAS_DEFAULT);
    REQUIRE_OR(object_is(context, OBJECT_CONTEXT), INVALID_CONTEXT);
    TRY(allocation_new(PTX_RUN_MEMORY_DEVICE, sizeof value, &condition));
    condition->is_condition = true;
    condition->has_default = flags == CONDITION_HAS_DEFAULT;
    condition->default_value = value;
    *out = condition->address;
    return status_from(ptx_run_write(driver.device, *out, &value, sizeof value));
}

/* A handle serves one node, and ends with the last copy of that. */
static cuda_status add_conditional(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                   size_t count, const work *asked)
{
    static const unsigned most_bodies[] = {
        [CONDITIONAL_IF] = 2, [CONDITIONAL_WHILE] = 1, [CONDITIONAL_SWITCH] = UINT32_MAX};
    const cuda_conditional *node = &asked->conditional;
    allocation *condition = allocation_at(node->handle);

    REQUIRE(condition && condition->is_condition && !condition->is_freed);
    REQUIRE(node->type < COUNT_OF(most_bodies) && node->count - 1 < most_bodies[node->type]);
    TRY(graph_add(out, graph, after, count, asked));
    allocation_free(condition);
    return STATUS_OK;
}

cuda_status cuGraphAddNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                           size_t count, cuda_node_parameters *given)
{
    ENTER(NEEDS_INIT);

    work asked;

    REQUIRE(out && object_is(graph, OBJECT_GRAPH));
    TRY(graph_check_nodes(graph, after, count));
    TRY(work_from(given, &asked));
    if (given->type == NODE_MEM_ALLOC)
        TRY(reserve(&given->allocation, &asked));
    if (given->type != NODE_CONDITIONAL)
        return graph_add(out, graph, after, count, &asked);
    TRY(add_conditional(out, graph, after, count, &asked));
    given->conditional.bodies = (*out)->job.conditional.bodies;
    return STATUS_OK;
}

cuda_status cuGraphAddNode_v2(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                              const cuda_edge_data *data, size_t count, cuda_node_parameters *given)
{
    (void)data;
    return cuGraphAddNode(out, graph, after, count, given);
}

cuda_status cuGraphNodeSetParams(cuda_node *node, cuda_node_parameters *given)
{
    ENTER(NEEDS_INIT);

    work asked;

    REQUIRE(object_is(node, OBJECT_NODE));
    TRY(work_from(given, &asked));
    if (asked.type == NODE_CONDITIONAL)
        return ptx_cuda_unsupported("changing a conditional node");
    if (asked.type == NODE_KERNEL && node->job.type == NODE_KERNEL) {
        asked.launch.cluster = node->job.launch.cluster;
        asked.launch.cooperative = node->job.launch.cooperative;
    }
    return node_set_work(node, &asked);
}

cuda_status cuGraphExecNodeSetParams(cuda_graph *executable, cuda_node *node,
                                     cuda_node_parameters *given)
{
    ENTER(NEEDS_INIT);
    REQUIRE(object_is(executable, OBJECT_EXECUTABLE));
    TRY(graph_find_copy(&node, executable, node));
    return cuGraphNodeSetParams(node, given);
}

/* The shapes of the calls for one type of node. `given` is their last parameter, and the rest of
 * the macro's arguments make a cuda_node_parameters of it. */

#define ADDER(name, parameter, ...)                                                                \
    cuda_status name(cuda_node **out, cuda_graph *graph, cuda_node *const *after, size_t count,    \
                     parameter)                                                                    \
    {                                                                                              \
        REQUIRE(given);                                                                            \
        return cuGraphAddNode(out, graph, after, count, &(cuda_node_parameters){__VA_ARGS__});     \
    }

#define SETTER(name, parameter, ...)                                                               \
    cuda_status name(cuda_node *node, parameter)                                                   \
    {                                                                                              \
        REQUIRE(given);                                                                            \
        return cuGraphNodeSetParams(node, &(cuda_node_parameters){__VA_ARGS__});                   \
    }

#define UPDATER(name, parameter, ...)                                                              \
    cuda_status name(cuda_graph *executable, cuda_node *node, parameter)                           \
    {                                                                                              \
        REQUIRE(given);                                                                            \
        return cuGraphExecNodeSetParams(executable, node, &(cuda_node_parameters){__VA_ARGS__});   \
    }

#define NODE_CALLS(adder, setter, updater, ...)                                                    \
    ADDER(adder, __VA_ARGS__) SETTER(setter, __VA_ARGS__) UPDATER(updater, __VA_ARGS__)

#define GETTER(name, parameter, node_type, ...)                                                    \
    cuda_status name(cuda_node *node, parameter)                                                   \
    {                                                                                              \
        ENTER(NEEDS_INIT);                                                                         \
        REQUIRE(out &&object_is(node, OBJECT_NODE) && node->job.type == (node_type));              \
        *out = __VA_ARGS__;                                                                        \
        return STATUS_OK;                                                                          \
    }

/* The calls that add or update a copy or a fill also take a context, which is of no use here. */

/* clang-format off */
NODE_CALLS(cuGraphAddKernelNode, cuGraphKernelNodeSetParams, cuGraphExecKernelNodeSetParams,
           const cuda_kernel_call *given, NODE_KERNEL, .kernel.call = *given)
NODE_CALLS(cuGraphAddKernelNode_v2, cuGraphKernelNodeSetParams_v2,
           cuGraphExecKernelNodeSetParams_v2,
           const cuda_kernel_call_v2 *given, NODE_KERNEL, .kernel = *given)
NODE_CALLS(cuGraphAddMemcpyNode, cuGraphMemcpyNodeSetParams, cuGraphExecMemcpyNodeSetParams,
           const cuda_copy *given, NODE_MEMCPY, .memcpy.copy = *given)
NODE_CALLS(cuGraphAddMemsetNode, cuGraphMemsetNodeSetParams, cuGraphExecMemsetNodeSetParams,
           const cuda_fill *given, NODE_MEMSET, .fill = *given)
NODE_CALLS(cuGraphAddHostNode, cuGraphHostNodeSetParams, cuGraphExecHostNodeSetParams,
           const cuda_host_call *given, NODE_HOST, .host = *given)
NODE_CALLS(cuGraphAddEventRecordNode, cuGraphEventRecordNodeSetEvent,
           cuGraphExecEventRecordNodeSetEvent,
           cuda_event *given, NODE_EVENT_RECORD, .event = given)
NODE_CALLS(cuGraphAddEventWaitNode, cuGraphEventWaitNodeSetEvent, cuGraphExecEventWaitNodeSetEvent,
           cuda_event *given, NODE_WAIT_EVENT, .event = given)
ADDER(cuGraphAddChildGraphNode, cuda_graph *given, NODE_GRAPH, .graph = given)
UPDATER(cuGraphExecChildGraphNodeSetParams, cuda_graph *given, NODE_GRAPH, .graph = given)
ADDER(cuGraphAddMemFreeNode, cuda_address given, NODE_MEM_FREE, .freed = given)

GETTER(cuGraphKernelNodeGetParams, cuda_kernel_call *out, NODE_KERNEL, node->job.launch.call)
GETTER(cuGraphKernelNodeGetParams_v2, cuda_kernel_call_v2 *out, NODE_KERNEL,
       (cuda_kernel_call_v2){node->job.launch.call, node->job.launch.call.function, NULL})
GETTER(cuGraphMemcpyNodeGetParams, cuda_copy *out, NODE_MEMCPY, node->job.copy)
GETTER(cuGraphMemsetNodeGetParams, cuda_fill *out, NODE_MEMSET, node->job.fill)
GETTER(cuGraphHostNodeGetParams, cuda_host_call *out, NODE_HOST, node->job.host)
GETTER(cuGraphEventRecordNodeGetEvent, cuda_event **out, NODE_EVENT_RECORD, node->job.event)
GETTER(cuGraphEventWaitNodeGetEvent, cuda_event **out, NODE_WAIT_EVENT, node->job.event)
GETTER(cuGraphChildGraphNodeGetGraph, cuda_graph **out, NODE_GRAPH, node->job.graph)
GETTER(cuGraphMemFreeNodeGetParams, cuda_address *out, NODE_MEM_FREE, node->job.memory)
/* clang-format on */

cuda_status cuGraphAddEmptyNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                size_t count)
{
    return cuGraphAddNode(out, graph, after, count, &(cuda_node_parameters){.type = NODE_EMPTY});
}

cuda_status cuGraphAddMemAllocNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                   size_t count, cuda_graph_allocation *request)
{
    REQUIRE(request);

    cuda_node_parameters given = {NODE_MEM_ALLOC, .allocation = *request};

    TRY(cuGraphAddNode(out, graph, after, count, &given));
    request->address = given.allocation.address;
    return STATUS_OK;
}

/* The attributes not named here are preferences. */
cuda_status cuGraphKernelNodeSetAttribute(cuda_node *node, unsigned id,
                                          const cuda_launch_value *value)
{
    ENTER(NEEDS_INIT);
    REQUIRE(value && id < LAUNCH_ATTRIBUTES && object_is(node, OBJECT_NODE));
    REQUIRE(node->job.type == NODE_KERNEL);

    work asked = node->job;

    if (id == LAUNCH_CLUSTER_DIMENSION)
        asked.launch.cluster = value->cluster;
    if (id == LAUNCH_COOPERATIVE)
        asked.launch.cooperative = value->number;
    return node_set_work(node, &asked);
}

/* Graphs keep no memory in reserve. */
cuda_status cuDeviceGraphMemTrim(int device)
{
    return cuDeviceGet(&device, device);
}

cuda_status cuDeviceGetGraphMemAttribute(int device, unsigned attribute, uint64_t *value)
{
    ENTER(NEEDS_INIT);
    REQUIRE_DEVICE(device);
    REQUIRE(value && attribute <= GRAPH_MEMORY_RESERVED_MOST);

    const usage used = graph_pool ? graph_pool->used : (usage){0};

    *value = attribute == GRAPH_MEMORY_USED_MOST || attribute == GRAPH_MEMORY_RESERVED_MOST
                 ? used.most
                 : used.now;
    return STATUS_OK;
}
