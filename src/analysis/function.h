/* A function as the analyses see it: instructions, the registers they name, and basic blocks.
 *
 * Any function will do, also a faulty one. Everything is named by its index in one of the arrays
 * here. The other analyses take a flow_function, run when they are first asked, and keep their
 * results in it. See docs/analysis.md. */
#ifndef PTX_ANALYSIS_FUNCTION_H
#define PTX_ANALYSIS_FUNCTION_H

#include "analysis/dominance.h"
#include "ir/decoder.h"
#include "resolve/symbols.h"

/* What the functions of a module share. One thread uses it at a time. */
typedef struct flow_module {
    const ptx_symbols *symbols;
    sema_decoder *decoder;
    uint32_t *numbers; /* by symbol: scratch for flow_function_new() */
} flow_module;

flow_module flow_module_new(arena *memory, const ptx_symbols *symbols, sema_decoder *decoder);

typedef struct flow_instruction {
    const isa_spelling *spelling;
    ptx_node node;
    uint32_t block;
    uint32_t first_reference; /* the next instruction's is the end */
    bool is_guarded;
    bool is_guard_negated;
    /* If not, as for one of a newer version, it may read and write each register that it names, and
     * branch to a label that it ends with. */
    bool is_described;
} flow_instruction;

enum {
    FLOW_CARRY = 0 /* the register that stands for the carry flag; it has no symbol */
};

/* One read or write of a register. An operand that is both has two. */
typedef struct flow_reference {
    ptx_node name; /* none for the carry flag */
    uint32_t reg;
    bool is_write : 1;
    bool is_partial : 1; /* a write that may leave the old value: guarded, or of one component */
    bool is_guard : 1;   /* it comes first */
    bool is_address : 1; /* or the handle of a texture, surface or tensor */
} flow_reference;

/* The instructions from `first` up to `end`. Only the last can branch, return or end the thread. */
typedef struct flow_block {
    uint32_t first, end;
} flow_block;

enum {
    FLOW_ENTRY = 0
};

enum {
    FLOW_WARP_SIZE = 32,
    FLOW_MAX_THREADS = 1024
};

/* The shape of a kernel's thread blocks, from `.reqntid` or `.maxntid`. */
typedef struct flow_launch {
    uint32_t size[3];
    uint32_t threads; /* their product; 0 without either directive, or if it cannot be met */
    bool is_exact;
    ptx_node directive;
} flow_launch;

typedef struct flow_function {
    arena *memory;
    const ptx_module *module;
    const ptx_symbols *symbols;
    sema_decoder *decoder;
    const symbol_entry *symbol;
    flow_launch launch;

    const flow_instruction *instructions; /* in source order, through nested scopes */
    uint32_t instruction_count;
    const flow_reference *references;
    uint32_t reference_count;
    const symbol_entry *const *registers; /* those that are named, but no special ones */
    uint32_t register_count;

    /* The blocks from 1 up to `closing_brace` hold the instructions, in source order. The rest are
     * empty: FLOW_ENTRY; `closing_brace`, where control runs off the end; `exit`, which follows
     * that and every `ret` and `exit`; and then one for each `.branchtargets` list in use. */
    const flow_block *blocks;
    uint32_t block_count;
    uint32_t closing_brace, exit;
    /* A `trap` or a call to a `.noreturn` function leads nowhere. After a guarded instruction, the
     * first successor is the next block. No edge is there twice. */
    flow_graph successors, predecessors;
    flow_dominators dominators; /* its `order` lists the reachable blocks */

    /* What an analysis left out because it would have cost too much, in words; else NULL. */
    const char *shortfall;

    /* Each belongs to the analysis of that name. */
    const struct flow_loops *loops;
    const struct flow_definitions *definitions;
    const struct flow_values *values;
    const struct flow_accesses *accesses;
    struct flow_threads *threads;
} flow_function;

/* `function` is a kernel or function that has a body. All results live in `memory`. */
flow_function *flow_function_new(arena *memory, flow_module *module, const symbol_entry *function);

/* `reference` points to each of an instruction's references, in source order. */
#define FOR_EACH_REFERENCE(reference, flow, instruction)                                           \
    for (const flow_reference *(reference) = flow_first_reference(flow, instruction),              \
                              *const reference##_end =                                             \
                                  flow_first_reference(flow, (instruction) + 1);                   \
         (reference) < reference##_end; (reference)++)

static inline const flow_reference *flow_first_reference(const flow_function *flow,
                                                         uint32_t instruction)
{
    return &flow->references[flow->instructions[instruction].first_reference];
}

/* The instruction's first reference by that NAME node; NULL if it names no register. */
const flow_reference *flow_reference_at(const flow_function *flow, uint32_t instruction,
                                        ptx_node name);

static inline void flow_operands_of(const flow_function *flow, uint32_t instruction,
                                    sema_operands *out)
{
    sema_operands_of(flow->decoder, flow->instructions[instruction].node, out);
}

/* FLOW_NONE for an empty block. */
static inline uint32_t flow_last_instruction(const flow_function *flow, uint32_t block)
{
    const flow_block *at = &flow->blocks[block];

    return at->first < at->end ? at->end - 1 : FLOW_NONE;
}

static inline bool flow_block_is_reachable(const flow_function *flow, uint32_t block)
{
    return flow_is_reached(&flow->dominators, block);
}

static inline bool flow_is_reachable(const flow_function *flow, uint32_t instruction)
{
    return flow_block_is_reachable(flow, flow->instructions[instruction].block);
}

/* Whether every path to instruction `later` passes instruction `earlier`, or they are the same. */
static inline bool flow_instruction_dominates(const flow_function *flow, uint32_t earlier,
                                              uint32_t later)
{
    const uint32_t above = flow->instructions[earlier].block;
    const uint32_t below = flow->instructions[later].block;

    return above == below ? earlier <= later : flow_dominates(&flow->dominators, above, below);
}

/* How much an analysis that could take quadratic time may do before it settles for less. */
static inline size_t flow_work_limit(const flow_function *flow)
{
    return 65536 + 8 * ((size_t)flow->reference_count + flow->block_count);
}

/* A directive of a function, such as ".reqntid"; NO_NODE if it has none. */
ptx_node flow_directive(const ptx_module *module, const symbol_entry *function, const char *name);

#endif
