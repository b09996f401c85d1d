/* Telling threads that spin for ever from threads that are slow.
 *
 * A worker that has finished no cluster for a while watches its warps closely for some rounds. They
 * are stuck if they change no memory, and only come back to states that they were in before. A
 * state leaves out the registers that decide nothing, such as a count of attempts, and those that
 * come from the clock; that is run ahead instead, so that any timeout expires. */
#ifndef PTX_EXEC_LAUNCH_PROBE_H
#define PTX_EXEC_LAUNCH_PROBE_H

#include "exec/machine/state.h"

typedef enum exec_verdict {
    EXEC_UNDECIDED,
    EXEC_MOVING,
    EXEC_STUCK
} exec_verdict;

void exec_begin_probe(exec_worker *worker);

/* After each round of turns. Any verdict ends the probe. */
exec_verdict exec_probe_round(exec_worker *worker);

/* While the worker probes: before an op runs, after one that has left `watches`, and when lanes
 * resume or start a loop again at an op. The last returns whether the warp has been in that state
 * before. */
void exec_probe_op(exec_warp *warp, const exec_op *op);
void exec_probe_writes(exec_worker *worker);
bool exec_probe_state(exec_warp *warp, const exec_op *op);

#endif
