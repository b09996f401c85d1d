/* What the callers of a function need to know of it. It is worked out once. */
#ifndef PTX_ANALYSIS_CALLS_SUMMARY_H
#define PTX_ANALYSIS_CALLS_SUMMARY_H

#include "analysis/function.h"

enum flow_register_trait {
    FLOW_WRITTEN_ONCE = 1 << 0,
    /* An asynchronous instruction or another function may change it, or be using it. */
    FLOW_VOLATILE = 1 << 1
};

/* Some blocks, in their place in the order of the walk. */
typedef struct flow_stop {
    uint32_t block;
    /* It and the blocks after it up to this one run as one. Unoptimised code is full of branches to
     * the next instruction. */
    uint32_t last_block;
    uint32_t first, end;  /* their instructions */
    uint32_t last_return; /* 1 + the place of the last stop that goes back to it; else 0 */
} flow_stop;

/* A parameter or a result. */
typedef struct flow_formal {
    const symbol_entry *symbol;
    uint32_t reg; /* its number, if it is a register that the body names; else 0 */
} flow_formal;

typedef VECTOR(flow_formal) flow_formals;

typedef struct flow_summary {
    const ir_function *code; /* with its blocks */

    /* The reachable blocks but the exit, each after all that lead to it other than round a loop. */
    const flow_stop *order;
    uint32_t stop_count;
    bool has_loops;
    bool is_tangled;       /* it has a loop with several ways in */
    const uint8_t *traits; /* by register: flow_register_trait */

    /* LLVM packs a function's variables into one `__local_depot`. These are the offsets at which it
     * takes the address of one, in rising order from 0. */
    uint32_t depot; /* the id of its symbol, or 0 */
    index_list variable_starts;

    flow_formals parameters, results;
    index_list callees; /* the ids of the functions that it calls by name */
    bool has_floats;
    /* It does more than compute: it waits, exits, works with other threads, uses memory that its
     * caller can see, or makes a call to who knows where. */
    bool has_effects;

    /* The same for functions that call each other, and for no others. flow_summary_of() sets it,
     * and adds the effects of all that the function calls. Recursion counts as one. */
    uint32_t cycle;
} flow_summary;

/* Finds the function's blocks too. NULL if an instruction is malformed, or is unknown and may
 * branch. */
flow_summary *flow_summarise(arena *memory, ir_function *code);

#endif
