#include "support/graph.h"

#include <string.h>

uint32_t *graph_start_filling(arena *memory, uint32_t *degrees, uint32_t count)
{
    for (uint32_t vertex = 1; vertex <= count; vertex++)
        degrees[vertex] += degrees[vertex - 1];
    return ARENA_ARRAY(memory, uint32_t, (size_t)degrees[count] + 1);
}

digraph graph_new(arena *memory, uint32_t count, edge_list *edges)
{
    if (edges->count >= NO_INDEX)
        arena_fail(memory, PTX_ERROR_LIMIT);

    uint32_t *starts = ARENA_ARRAY(memory, uint32_t, (size_t)count + 1);

    for (size_t i = 0; i < edges->count; i++)
        starts[edges->items[i].from]++;

    uint32_t *targets = graph_start_filling(memory, starts, count);

    for (size_t i = edges->count; i-- > 0;)
        targets[--starts[edges->items[i].from]] = edges->items[i].to;
    arena_release(edges->items);
    *edges = (edge_list){0};
    return (digraph){count, starts, targets};
}

digraph graph_reversed(arena *memory, const digraph *graph)
{
    const uint32_t edge_count = graph->starts[graph->count];
    uint32_t *starts = ARENA_ARRAY(memory, uint32_t, (size_t)graph->count + 1);

    for (uint32_t i = 0; i < edge_count; i++)
        starts[graph->targets[i]]++;

    uint32_t *targets = graph_start_filling(memory, starts, graph->count);

    for (uint32_t vertex = graph->count; vertex-- > 0;) {
        FOR_EACH_TARGET(target, graph, vertex)
            targets[--starts[*target]] = vertex;
    }
    return (digraph){graph->count, starts, targets};
}

void graph_flood(arena *memory, const digraph *graph, bool *marks)
{
    index_list pending = {0};

    for (uint32_t vertex = 0; vertex < graph->count; vertex++) {
        if (marks[vertex])
            VECTOR_PUSH(memory, &pending, vertex);
    }
    while (pending.count) {
        const uint32_t vertex = VECTOR_POP(&pending);

        FOR_EACH_TARGET(target, graph, vertex) {
            if (!marks[*target])
                VECTOR_PUSH(memory, &pending, *target);
            marks[*target] = true;
        }
    }
    arena_release(pending.items);
}

uint32_t *no_index_array(arena *memory, size_t count)
{
    return memset(ARENA_ARRAY(memory, uint32_t, count), 0xff, count * sizeof(uint32_t));
}
