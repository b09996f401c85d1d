/* The graph nodes whose parameters differ from the driver's: kernels and copies. */
#include "cuda/runtime/copy.h"
#include "cuda/runtime/registry.h"

typedef struct planned_node {
    cuda_status status;
    cuda_node_parameters parameters;
} planned_node;

static planned_node kernel_node(const cuda_kernel_call *call)
{
    cuda_function *function = NULL;
    planned_node made = {call ? function_of(call->function, &function) : STATUS_INVALID_VALUE,
                         {.type = NODE_KERNEL}};

    if (call)
        made.parameters.kernel.call = *call;
    made.parameters.kernel.call.function = function;
    return made;
}

static planned_node copy_node(planned_copy planned)
{
    return (planned_node){planned.status, {NODE_MEMCPY, .memcpy.copy = planned.copy}};
}

static planned_node any_node(const cudart_node_parameters *given)
{
    if (!given)
        return (planned_node){.status = STATUS_INVALID_VALUE};
    if (given->common.type == NODE_KERNEL)
        return kernel_node(&given->common.kernel.call);
    if (given->common.type == NODE_MEMCPY)
        return copy_node(plan_box(&given->memcpy.copy));
    return (planned_node){STATUS_OK, given->common};
}

static cuda_status add(cuda_node **out, cuda_graph *graph, cuda_node *const *after, size_t count,
                       planned_node planned)
{
    TRY(planned.status);
    return cuGraphAddNode(out, graph, after, count, &planned.parameters);
}

static cuda_status set(cuda_node *node, planned_node planned)
{
    TRY(planned.status);
    return cuGraphNodeSetParams(node, &planned.parameters);
}

static cuda_status update(cuda_graph *executable, cuda_node *node, planned_node planned)
{
    TRY(planned.status);
    return cuGraphExecNodeSetParams(executable, node, &planned.parameters);
}

static cuda_status get_kernel(cuda_node *node, cuda_kernel_call *out)
{
    TRY(cuGraphKernelNodeGetParams(node, out));
    out->function = key_of(out->function);
    return STATUS_OK;
}

static cuda_status get_copy(cuda_node *node, cudart_copy *out)
{
    cuda_copy copy;

    TRY(cuGraphMemcpyNodeGetParams(node, &copy));
    return describe_copy(&copy, out);
}

static cuda_status create_condition(cuda_address *out, cuda_graph *graph, unsigned value,
                                    unsigned flags)
{
    cuda_context *context;

    TRY(cuCtxGetCurrent(&context));
    return cuGraphConditionalHandleCreate(out, graph, context, value, flags);
}

/* clang-format off */
#define NODE_CALLS(type, variant, parameters, planned)                                             \
    CALL(cudaGraphAdd##type##Node##variant,                                                        \
         (cuda_node **out, cuda_graph *graph, cuda_node *const *after, size_t count,               \
          UNWRAP parameters),                                                                      \
         add(out, graph, after, count, planned))                                                   \
    CALL(cudaGraph##type##NodeSetParams##variant, (cuda_node *node, UNWRAP parameters),            \
         set(node, planned))                                                                       \
    CALL(cudaGraphExec##type##NodeSetParams##variant,                                              \
         (cuda_graph *executable, cuda_node *node, UNWRAP parameters),                             \
         update(executable, node, planned))

NODE_CALLS(Kernel, , (const cuda_kernel_call *call), kernel_node(call))
NODE_CALLS(Memcpy, , (const cudart_copy *given), copy_node(plan_box(given)))
NODE_CALLS(Memcpy, 1D, (void *to, const void *from, size_t size, cudart_direction direction),
           copy_node(plan_line(to, from, size, direction)))
NODE_CALLS(Memcpy, ToSymbol,
           (const void *key, const void *from, size_t size, size_t offset,
            cudart_direction direction),
           copy_node(plan_to_symbol(key, from, size, offset, direction)))
NODE_CALLS(Memcpy, FromSymbol,
           (void *to, const void *key, size_t size, size_t offset, cudart_direction direction),
           copy_node(plan_from_symbol(to, key, size, offset, direction)))

/* The driver writes an allocation's address, or a node's bodies, into the caller's parameters. */
CALL(cudaGraphAddNode,
     (cuda_node **out, cuda_graph *graph, cuda_node *const *after, const cuda_edge_data *data,
      size_t count, cudart_node_parameters *given),
     given && (given->common.type == NODE_MEM_ALLOC || given->common.type == NODE_CONDITIONAL)
         ? cuGraphAddNode_v2(out, graph, after, data, count, &given->common)
         : add(out, graph, after, count, any_node(given)))
CALL(cudaGraphConditionalHandleCreate,
     (cuda_address *out, cuda_graph *graph, unsigned value, unsigned flags),
     create_condition(out, graph, value, flags))
CALL(cudaGraphNodeSetParams, (cuda_node *node, const cudart_node_parameters *given),
     set(node, any_node(given)))
CALL(cudaGraphExecNodeSetParams,
     (cuda_graph *executable, cuda_node *node, const cudart_node_parameters *given),
     update(executable, node, any_node(given)))
CALL(cudaGraphKernelNodeGetParams, (cuda_node *node, cuda_kernel_call *out), get_kernel(node, out))
CALL(cudaGraphMemcpyNodeGetParams, (cuda_node *node, cudart_copy *out), get_copy(node, out))
/* clang-format on */
