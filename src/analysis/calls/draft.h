/* A copy of a decoded function that is still being changed. It has no blocks yet. */
#ifndef PTX_ANALYSIS_CALLS_DRAFT_H
#define PTX_ANALYSIS_CALLS_DRAFT_H

#include "analysis/function.h"

typedef struct flow_draft {
    arena *memory;
    VECTOR(ir_instruction) instructions; /* and at last one for the closing brace */
    VECTOR(ir_operand) operands;
    VECTOR(const symbol_entry *) registers;
    VECTOR(flow_frame) frames;
    index_list frame_of; /* by instruction */

    /* From a frame and a variable to the number of the memory that it names there, from 1. A
     * callee's parameter has the number of its caller's argument. */
    map objects;
    uint32_t object_count;
} flow_draft;

static inline uint32_t draft_object(flow_draft *draft, uint32_t frame, uint32_t variable)
{
    uint32_t *number = map_slot(draft->memory, &draft->objects, map_pair(frame, variable));

    if (!*number)
        *number = ++draft->object_count;
    return *number;
}

/* A view of the draft as it stands, which lasts until something is added. */
static inline ir_function draft_view(const flow_draft *draft, const ir_function *original)
{
    return (ir_function){.memory = draft->memory,
                         .program = original->program,
                         .symbol = original->symbol,
                         .node = original->node,
                         .instructions = draft->instructions.items,
                         .operands = draft->operands.items,
                         .registers = draft->registers.items,
                         .instruction_count = (uint32_t)draft->instructions.count - 1,
                         .operand_count = (uint32_t)draft->operands.count,
                         .register_count = (uint32_t)draft->registers.count};
}

#endif
