/* Which values can change what threads do next, as far as the ops that were seen to run tell.
 *
 * A value *decides* if it reaches a guard, an address, or an op that does more than compute, load,
 * store and call. It may get there through registers, variables of a frame, calls, and memory. */
#ifndef PTX_EXEC_LAUNCH_INFLUENCE_H
#define PTX_EXEC_LAUNCH_INFLUENCE_H

#include "exec/machine/state.h"

typedef struct exec_influences exec_influences;

typedef struct exec_knowledge {
    size_t size; /* it rises with all that is learnt */
    size_t words_of_memory;
    bool reads_clock;
    bool has_changed_memory;   /* that decides */
    const exec_region *polled; /* global memory that decides, the host's if any is; or NULL */
} exec_knowledge;

exec_influences *exec_influences_new(arena *memory, const exec_program *program);

/* Before an op runs, and after that for each of its accesses. */
void exec_learn_op(exec_influences *it, const exec_op *op);
void exec_learn_access(exec_influences *it, const exec_op *op, const exec_watch *access);

const exec_knowledge *exec_knowledge_of(const exec_influences *it);

/* Of the frame's values that decide, except those that come from the clock. */
uint64_t exec_hash_frame(const exec_influences *it, const exec_frame *frame);

/* Of what was last read from memory that decides. */
uint64_t exec_hash_readings(const exec_influences *it);

#endif
