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
    uint32_t instruction; /* of a write; else FLOW_NONE */
    uint32_t reference;   /* likewise */
} flow_definition;

typedef struct flow_definitions {
    const flow_definition *items; /* in the order of flow->dominators */
    uint32_t count;
    const uint32_t *by_reference; /* what a read sees, or what a write makes */
    flow_graph inputs;            /* from a merge to the definitions that meet in it */
    flow_graph merges;            /* the reverse */
    flow_graph readers;           /* from a definition to the instructions that read it directly */
} flow_definitions;

const flow_definitions *flow_definitions_of(flow_function *flow);

static inline uint32_t flow_definition_at(flow_function *flow, const flow_reference *reference)
{
    const flow_definitions *all = flow->definitions ? flow->definitions : flow_definitions_of(flow);

    return all->by_reference[reference - flow->references];
}

/* FLOW_UNTRACKED for an instruction without a guard. */
static inline uint32_t flow_guard_definition(flow_function *flow, uint32_t instruction)
{
    const flow_reference *first = flow_first_reference(flow, instruction);
    const bool has_guard = flow->instructions[instruction].is_guarded &&
                           first != flow_first_reference(flow, instruction + 1) && first->is_guard;

    return has_guard ? flow_definition_at(flow, first) : FLOW_UNTRACKED;
}

static inline bool flow_is_write(const flow_definitions *definitions, uint32_t definition)
{
    return definitions->items[definition].instruction != FLOW_NONE;
}

#endif
