/* Three analyses of a decoded function: dominators with loops, definitions with uses, and liveness.
 *
 * Release each before its code. Only the *_new functions allocate, and each can fail with
 * PTX_ERROR_MEMORY. The others give "none" for a number that is out of range. An instruction that
 * this release does not know counts as reading and writing every register that it names. */
#ifndef PTX_FLOW_H
#define PTX_FLOW_H

#include <ptx/code.h>

PTX_BEGIN_DECLARATIONS

/* Dominators and loops. They take almost linear time, and each answer constant time. */

typedef struct ptx_flow ptx_flow;

PTX_API ptx_status ptx_flow_new(ptx_code *code, ptx_flow **out);
PTX_API void ptx_flow_free(ptx_flow *flow);

/* The blocks that the entry leads to. Each comes after its predecessors, but for edges that close a
 * cycle. The analysis owns the array. */
PTX_API const uint32_t *ptx_flow_order(const ptx_flow *flow, size_t *count);
PTX_API bool ptx_flow_is_reachable(const ptx_flow *flow, uint32_t block);

/* Whether every path from the entry to `below` passes `above`, or they are the same. False if
 * either is not reachable. */
PTX_API bool ptx_flow_dominates(const ptx_flow *flow, uint32_t above, uint32_t below);

/* The nearest other block that every path from the entry to the block passes; and the nearest that
 * every path from the block to the exit passes. */
PTX_API uint32_t ptx_flow_dominator(const ptx_flow *flow, uint32_t block);
PTX_API uint32_t ptx_flow_post_dominator(const ptx_flow *flow, uint32_t block);

/* Natural loops, inner ones first. All edges back to one header make one loop, and a cycle with
 * several ways in is none. */
PTX_API uint32_t ptx_flow_loop_count(const ptx_flow *flow);
PTX_API uint32_t ptx_flow_innermost_loop(const ptx_flow *flow, uint32_t block);
PTX_API uint32_t ptx_loop_header(const ptx_flow *flow, uint32_t loop);
PTX_API uint32_t ptx_loop_parent(const ptx_flow *flow, uint32_t loop);

/* 1 for an outermost loop, and 0 for none. */
PTX_API uint32_t ptx_loop_depth(const ptx_flow *flow, uint32_t loop);

/* Definitions and uses, in static single assignment form: a read sees one definition, and a merge
 * stands wherever several meet. Definitions are numbered from 0. Each answer takes constant time.
 */

typedef struct ptx_definitions ptx_definitions;

typedef enum ptx_definition_kind {
    /* What a parameter holds at the entry, and whatever is read of a register of the module or in
     * code that is not reachable. */
    PTX_DEFINITION_UNKNOWN = 0,
    PTX_DEFINITION_UNDEFINED = 1, /* what any other register holds at the entry */
    PTX_DEFINITION_WRITE = 2,
    /* At the start of a block; or after a partial write, of that write and the old value. */
    PTX_DEFINITION_MERGE = 3
} ptx_definition_kind;

/* Fails with PTX_ERROR_LIMIT if the merges would far outnumber the function's operands. */
PTX_API ptx_status ptx_definitions_new(ptx_code *code, ptx_definitions **out);
PTX_API void ptx_definitions_free(ptx_definitions *definitions);

PTX_API uint32_t ptx_definitions_count(const ptx_definitions *definitions);

/* What a register that is read sees, and what one that is written in reachable code makes. */
PTX_API uint32_t ptx_definition_read_by(const ptx_definitions *definitions, ptx_operand operand);
PTX_API uint32_t ptx_definition_made_by(const ptx_definitions *definitions, ptx_operand operand);

PTX_API ptx_definition_kind ptx_definition_kind_of(const ptx_definitions *definitions,
                                                   uint32_t definition);

/* The instruction of a write. */
PTX_API uint32_t ptx_definition_instruction(const ptx_definitions *definitions,
                                            uint32_t definition);

/* The definitions that meet in a merge; the merges that a definition goes into; and the
 * instructions that read it directly, once for each operand. A caller's read of a result is not
 * among them. The analysis owns the arrays. */
PTX_API const uint32_t *ptx_definition_inputs(const ptx_definitions *definitions,
                                              uint32_t definition, size_t *count);
PTX_API const uint32_t *ptx_definition_merges(const ptx_definitions *definitions,
                                              uint32_t definition, size_t *count);
PTX_API const uint32_t *ptx_definition_readers(const ptx_definitions *definitions,
                                               uint32_t definition, size_t *count);

/* Liveness: whether what a register holds may yet be read, by the function or its caller. A
 * register of the module is always live. */

typedef struct ptx_liveness ptx_liveness;

/* Takes time and memory for each 64 registers that are live in each block. Fails with
 * PTX_ERROR_LIMIT past about 16,000 registers that are live across 16,000 blocks. */
PTX_API ptx_status ptx_liveness_new(ptx_code *code, ptx_liveness **out);
PTX_API void ptx_liveness_free(ptx_liveness *liveness);

/* Each takes time logarithmic in how often the register is named. */
PTX_API bool ptx_is_live_in(const ptx_liveness *liveness, uint32_t block, uint32_t reg);
PTX_API bool ptx_is_live_out(const ptx_liveness *liveness, uint32_t block, uint32_t reg);
PTX_API bool ptx_is_live_after(const ptx_liveness *liveness, uint32_t instruction, uint32_t reg);

PTX_END_DECLARATIONS

#endif
