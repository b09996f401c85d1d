/* Where a warp's lanes are, and which go next. Lanes that part become strands of their own, and
 * merge when they come to one place again. */
#ifndef PTX_EXEC_MACHINE_STRANDS_H
#define PTX_EXEC_MACHINE_STRANDS_H

#include "exec/machine/state.h"

#define EXEC_NO_RIVAL UINT64_MAX

#define FOR_EACH_STRAND(strand, warp)                                                              \
    for (exec_strand * (strand) = (warp)->strands;                                                 \
         (strand) < (warp)->strands + (warp)->strand_count; (strand)++)

/* For ops. `lanes` are some of the running ones. */

/* They go on at another op of their frame. */
void exec_jump(exec_warp *warp, exec_lanes lanes, const exec_op *target);

/* They go on at an op of any frame. */
void exec_send(exec_warp *warp, exec_lanes lanes, exec_frame *frame, const exec_op *target);

/* They wait at the running op. */
void exec_block_lanes(exec_warp *warp, exec_lanes lanes, const exec_wait *wait, uint64_t key);

/* They no longer belong to the running strand, nor to any other. */
static inline void exec_detach(exec_warp *warp, exec_lanes lanes)
{
    warp->lanes &= ~lanes;
    if (!warp->next)
        warp->next = warp->op + 1;
}

/* The lanes of any warp of the cluster that wait like this. */
exec_lanes exec_waiting(const exec_warp *warp, const exec_wait *wait, uint64_t key);

/* Those of `lanes` that wait go on after their op. */
void exec_wake(exec_warp *warp, exec_lanes lanes);

/* Those of `lanes` that wait run their op again. */
void exec_retry(exec_warp *warp, exec_lanes lanes);

/* The op has looked at something that other threads change, and `seen` tells what it saw. A loop
 * that sees the same in two rounds is spinning, and lets other lanes and warps go first. */
void exec_poll(exec_warp *warp, uint64_t seen);

/* The same for an op that only lets time pass, or looks at the clock. */
static inline void exec_dally(exec_warp *warp)
{
    warp->polled |= 1;
}

/* The same for a test that failed, such as `mbarrier.try_wait`. If the lanes spin for ever, `wait`
 * explains the deadlock. */
void exec_poll_for(exec_warp *warp, exec_lanes lanes, const exec_wait *wait, uint64_t key);

/* The op has changed something outside memory and registers that others may be waiting for. */
static inline void exec_progress(exec_warp *warp)
{
    warp->worker->has_progressed = true;
}

/* For the scheduler. */

/* The strand with the least runs first: that lets lanes that are behind catch up. */
static inline uint64_t exec_priority(const exec_frame *frame, const exec_op *op)
{
    return (uint64_t)(UINT32_MAX - 1 - frame->depth) << 32 | op->rank;
}

/* Lists the running lanes, if there are any, as a strand that goes on at `next`. */
void exec_suspend(exec_warp *warp, const exec_op *next, bool yields);

/* Makes the foremost strand the running one, with `op` as its next. False if there is none, or if
 * all have yielded: then they can run again on the warp's next turn. */
bool exec_resume(exec_warp *warp);

/* Makes lanes of one strand that can run the running ones, ahead of their turn. */
void exec_resume_lanes(exec_warp *warp, exec_lanes lanes);

#endif
