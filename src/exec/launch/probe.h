/* Telling threads that spin for ever from threads that are slow.
 *
 * A worker that has finished no cluster for a while watches its warps closely for some rounds. They
 * are stuck if they change no memory that decides anything (see influence.h), and only come back
 * to states that they were in before. A state leaves out what decides nothing, such as a count of
 * attempts, and what comes from the clock; that is run ahead instead, so that any timeout expires.
 */
#ifndef PTX_EXEC_LAUNCH_PROBE_H
#define PTX_EXEC_LAUNCH_PROBE_H

#include "exec/machine/state.h"

typedef enum exec_verdict {
    EXEC_UNDECIDED,
    EXEC_MOVING,
    EXEC_RESTLESS, /* moving, but they look at global memory and change nothing that decides */
    EXEC_STUCK
} exec_verdict;

typedef struct exec_diagnosis {
    exec_verdict verdict;
    /* Of warps that are restless or stuck: */
    const exec_region *polled; /* global memory that they look at, the host's if any is; or NULL */
    uint64_t readings;         /* a hash of all that they see in memory */
} exec_diagnosis;

void exec_begin_probe(exec_worker *worker);
void exec_end_probe(exec_worker *worker);

/* After each round of turns. Any verdict ends the probe. */
exec_diagnosis exec_probe_round(exec_worker *worker);

/* While the worker probes: before an op runs, after one that has left `watches`, and when lanes
 * resume or start a loop again at an op. The last returns whether the warp has been in that state
 * before. */
void exec_probe_op(exec_warp *warp, const exec_op *op);
void exec_probe_accesses(exec_warp *warp);
bool exec_probe_state(exec_warp *warp, const exec_op *op);

#endif
