/* Operations that complete on an mbarrier. One does so only when a thread waits for that mbarrier
 * and the cluster has nothing else to do, so that a thread which does not wait sees old data. */
#ifndef PTX_EXEC_ASYNC_SIGNALS_H
#define PTX_EXEC_ASYNC_SIGNALS_H

#include "exec/async/operation.h"

/* Its `mbarrier` is set. It counts its bytes there, or else arrives once for each lane. */
void exec_issue_with_signal(exec_async *async);

/* A thread has tested the mbarrier in vain. */
void exec_want_signals(exec_cluster *cluster, exec_spot mbarrier);

/* Completes what holds up the mbarrier's current phase. */
void exec_force_signals(exec_cluster *cluster, exec_spot mbarrier);

/* What a cluster's warps did with their turns. */
typedef enum exec_pace {
    EXEC_PACE_BUSY,
    EXEC_PACE_WAITING, /* all wait or spin */
    EXEC_PACE_STUCK    /* and it looks like a deadlock */
} exec_pace;

/* After each round of turns, completes what can be put off no longer. Returns whether that has
 * signalled an mbarrier. */
bool exec_advance_asyncs(exec_cluster *cluster, exec_pace pace);

/* At the cluster's end, completes all that nobody waited for. */
void exec_end_asyncs(exec_cluster *cluster);

#endif
