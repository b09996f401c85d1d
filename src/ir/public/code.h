/* The insides of the handles of <ptx/code.h>. */
#ifndef PTX_IR_PUBLIC_CODE_H
#define PTX_IR_PUBLIC_CODE_H

#include <ptx/code.h>

#include "ir/function.h"

struct ptx_code {
    ir_function *function; /* with its blocks */
    map instructions;      /* from a node to 1 + its instruction */
};

/* An operand's id is 1 + its index in the function's operands. NULL for none. */
static inline const ir_operand *code_operand(const ptx_code *code, ptx_operand operand)
{
    return operand.id - 1 < code->function->operand_count
               ? &code->function->operands[operand.id - 1]
               : NULL;
}

/* A vertex's edges as the API lists them: none for a vertex that the graph lacks. */
static inline const uint32_t *list_targets(const digraph *graph, uint32_t vertex, size_t *count)
{
    *count = vertex < graph->count ? graph_degree(graph, vertex) : 0;
    return *count > 0 ? graph_targets(graph, vertex) : NULL;
}

#endif
