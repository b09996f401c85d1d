/* A decoded function, with what the analyses have found out about it. Each runs when it is first
 * asked, and keeps its result here. Any function will do, also a faulty one. See docs/analysis.md.
 */
#ifndef PTX_ANALYSIS_FUNCTION_H
#define PTX_ANALYSIS_FUNCTION_H

#include "analysis/dominance.h"
#include "ir/function.h"
#include "ir/launch.h"

/* One copy of a function's body, in a function whose calls were followed. */
typedef struct flow_frame {
    const symbol_entry *function;
    ptx_node call;
    uint32_t caller; /* a frame */
} flow_frame;

enum {
    FLOW_OWN_FRAME = 0 /* the function's own instructions, which have no call and no caller */
};

typedef struct flow_function {
    const ir_function *code; /* with its blocks */
    arena *memory;           /* the function's */
    const ptx_module *module;
    const ptx_symbols *symbols;
    ir_launch launch;
    flow_dominators dominators; /* its `order` lists the reachable blocks */

    /* NULL unless it comes from flow_whole_of(). */
    const flow_frame *frames;
    const uint32_t *frame_of; /* by instruction */

    /* What an analysis left out because it would have cost too much, in words; else NULL. */
    const char *shortfall;

    /* Each belongs to the analysis of that name. */
    digraph actions;
    const struct flow_loops *loops;
    const struct flow_definitions *definitions;
    const uint32_t *changes;
    const struct flow_values *values;
    const struct flow_accesses *accesses;
    struct flow_bounds *bounds;
    struct flow_splits *splits;
    const uint32_t *outline;
    struct flow_trials *trials;
    const unsigned *sources_used;
    const bool *is_flat;
} flow_function;

/* Finds the function's blocks, unless it has them, and their dominators. */
flow_function *flow_function_new(ir_function *code);

static inline bool flow_is_kernel(const flow_function *flow)
{
    return flow->code->symbol->declared->kind == PTX_SYMBOL_KERNEL;
}

static inline uint32_t flow_block_of(const flow_function *flow, uint32_t instruction)
{
    return flow->code->instructions[instruction].block;
}

static inline bool flow_block_is_reachable(const flow_function *flow, uint32_t block)
{
    return flow_is_reached(&flow->dominators, block);
}

static inline bool flow_is_reachable(const flow_function *flow, uint32_t instruction)
{
    return flow_block_is_reachable(flow, flow_block_of(flow, instruction));
}

/* Whether every path to instruction `later` passes instruction `earlier`, or they are the same. */
static inline bool flow_instruction_dominates(const flow_function *flow, uint32_t earlier,
                                              uint32_t later)
{
    const uint32_t above = flow_block_of(flow, earlier);
    const uint32_t below = flow_block_of(flow, later);

    return above == below ? earlier <= later : flow_dominates(&flow->dominators, above, below);
}

/* How much an analysis that could take quadratic time may do before it settles for less. */
static inline size_t flow_work_limit(const flow_function *flow)
{
    return 65536 + 8 * ((size_t)flow->code->operand_count + flow->code->block_count);
}

/* Likewise how many members dominance frontiers may have, which all take memory. */
static inline size_t flow_frontier_limit(const flow_function *flow)
{
    return 262144 + 2 * (size_t)flow->code->block_count;
}

#endif
