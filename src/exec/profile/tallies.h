/* What each op of a launch has done, under each chain of calls that led to its function. */
#ifndef PTX_EXEC_PROFILE_TALLIES_H
#define PTX_EXEC_PROFILE_TALLIES_H

#include "exec/machine/state.h"
#include "exec/profile/counters.h"

typedef struct call_chain call_chain;

typedef struct tally {
    uint64_t executions;                /* by threads */
    uint64_t values[RUN_COUNTER_COUNT]; /* by run_counter_id */
    call_chain *first_callee;
} tally;

struct call_chain {
    const exec_function *function;
    const exec_op *call;               /* NULL for the kernel */
    call_chain *caller, *next_sibling; /* from the same call */
    call_chain *next;                  /* of the launch; each comes after its caller */
    const ptx_run_frame *stack;        /* of the call, while costs are told */
    uint64_t entries;                  /* by threads, without recursion */
    tally *tallies;                    /* by op of the function */
};

/* Start with a zeroed one. */
typedef struct call_chains {
    call_chain *first, *last;
} call_chains;

/* The chain that a frame continues. `caller` is NULL for the kernel's. */
call_chain *tallies_enter(arena *memory, call_chains *chains, call_chain *caller,
                          const exec_frame *frame);

static inline tally *tally_of(const call_chain *chain, const exec_op *op)
{
    return &chain->tallies[op - chain->function->ops];
}

/* Adds them to the open sample of the launch's profile, and tells that of each cost. */
ptx_status tallies_deliver(const exec_launch *launch, const call_chains *chains);

#endif
