/* Reaching definitions, in static single assignment form: each read has one definition, and a merge
 * stands wherever several meet. */
#ifndef PTX_ANALYSIS_DEFINITIONS_H
#define PTX_ANALYSIS_DEFINITIONS_H

#include "analysis/function.h"

/* The first two definitions are shared by all registers. */
enum {
    /* What a parameter holds at the entry, what unreachable code reads, and all reads of a register
     * that belongs to the module or whose merges would pass flow_work_limit(). */
    FLOW_UNTRACKED,
    FLOW_UNDEFINED, /* what any other register holds at the entry */
    FLOW_FIRST_DEFINITION
};

/* A write or a merge. A merge stands at the start of a block, or right after a partial write; its
 * inputs are then the old value and that write. */
typedef struct flow_definition {
    uint32_t instruction; /* of a write; else NO_INDEX */
    union {
        uint32_t operand; /* of a write: an index in the function's operands */
        /* Of a merge: the block that it starts, or NO_INDEX after a partial write. It has an input
         * for each reachable predecessor, in the order that flow->dominators has those. */
        uint32_t block;
    };
} flow_definition;

typedef struct flow_definitions {
    const flow_definition *items; /* in the order of flow->dominators */
    uint32_t count;
    const uint32_t *by_operand; /* what a register that is read sees; else what its write makes */
    map of_updates;             /* from one that is both read and written to what its write makes */
    digraph inputs;             /* from a merge to the definitions that meet in it */
    digraph merges;             /* the reverse */
    digraph readers;            /* from a definition to the instructions that read it directly */
} flow_definitions;

const flow_definitions *flow_definitions_of(flow_function *flow);

/* The definition that an operand that is read sees; FLOW_UNTRACKED unless it is a register. */
static inline uint32_t flow_definition_read(flow_function *flow, const ir_operand *read)
{
    const flow_definitions *all = flow->definitions ? flow->definitions : flow_definitions_of(flow);

    return all->by_operand[read - flow->code->operands];
}

/* The definition that an instruction makes where it writes a register. */
static inline uint32_t flow_definition_made(flow_function *flow, const ir_operand *write)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const uint32_t index = (uint32_t)(write - flow->code->operands);

    return write->is_read ? map_get(&all->of_updates, index) : all->by_operand[index];
}

/* FLOW_UNTRACKED for an instruction without a guard. */
static inline uint32_t flow_guard_definition(flow_function *flow, uint32_t instruction)
{
    const ir_operand *guard = ir_guard(flow->code, instruction);

    return guard ? flow_definition_read(flow, guard) : FLOW_UNTRACKED;
}

/* The register that a write is to. */
static inline const ir_operand *flow_written(const flow_function *flow,
                                             const flow_definition *write)
{
    return &flow->code->operands[write->operand];
}

static inline bool flow_is_write(const flow_definitions *definitions, uint32_t definition)
{
    return definitions->items[definition].instruction != NO_INDEX;
}

static inline bool flow_is_used(const flow_definitions *definitions, uint32_t definition)
{
    return graph_degree(&definitions->readers, definition) > 0 ||
           graph_degree(&definitions->merges, definition) > 0;
}

#endif
