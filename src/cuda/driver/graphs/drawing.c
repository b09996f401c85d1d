/* A graph in the DOT language of Graphviz. */
#include <inttypes.h>
#include <stdio.h>

#include "cuda/driver/order/graph.h"

static const char *const labels[] = {
    [NODE_KERNEL] = "kernel",      [NODE_MEMCPY] = "copy",
    [NODE_MEMSET] = "fill",        [NODE_HOST] = "host function",
    [NODE_GRAPH] = "graph",        [NODE_EMPTY] = "empty",
    [NODE_WAIT_EVENT] = "wait",    [NODE_EVENT_RECORD] = "record",
    [NODE_MEM_ALLOC] = "allocate", [NODE_MEM_FREE] = "free",
    [NODE_BATCH_MEM_OP] = "value", [NODE_CONDITIONAL] = "conditional"};

/* The name of a kernel is an identifier of PTX, so it needs no escapes. */
static const char *label_of(const work *job)
{
    if (job->type == NODE_KERNEL && object_is(job->launch.call.function, OBJECT_FUNCTION))
        return ((const cuda_function *)job->launch.call.function)->info->name;
    return labels[job->type];
}

/* The flags ask for more detail in the labels. */
cuda_status cuGraphDebugDotPrint(cuda_graph *graph, const char *path, unsigned flags)
{
    ENTER(NEEDS_INIT);
    (void)flags;
    REQUIRE(path && object_is(graph, OBJECT_GRAPH));

    FILE *out = fopen(path, "we");

    REQUIRE_OR(out, OPERATING_SYSTEM);
    fputs("digraph {\n", out);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const cuda_node *node = graph->nodes.items[i];

        fprintf(out, "  %" PRIu64 " [label=\"%s\"];\n", node->base.id, label_of(&node->job));
        for (size_t j = 0; j < node->dependencies.count; j++)
            fprintf(out, "  %" PRIu64 " -> %" PRIu64 ";\n", node->dependencies.items[j]->base.id,
                    node->base.id);
    }
    fputs("}\n", out);

    const bool has_failed = ferror(out);

    return fclose(out) == 0 && !has_failed ? STATUS_OK : STATUS_OPERATING_SYSTEM;
}
