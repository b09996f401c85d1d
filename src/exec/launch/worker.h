/* One thread of the host: it takes clusters from the grid, and gives their warps turns. */
#ifndef PTX_EXEC_LAUNCH_WORKER_H
#define PTX_EXEC_LAUNCH_WORKER_H

#include "exec/machine/state.h"

/* What the workers of a launch share. */
typedef struct exec_pool {
    exec_launch *launch;
    uint64_t batch; /* the clusters that a worker takes at a time */
    _Atomic uint64_t next_cluster, finished_clusters, work;

    /* Under the launch's lock. */
    uint32_t live_workers;  /* also those that have not yet started */
    uint64_t epoch;         /* rises when a worker may have changed what another waits for */
    uint32_t stuck_workers; /* that were stuck for a whole probe in this epoch */
    double last_progress;   /* seconds; 0 before the first look at the clock */
} exec_pool;

/* Works until no cluster is left or the launch stops. A failure goes into the launch's `status`.
 * The caller frees the worker's arena. */
void exec_work(exec_pool *pool, exec_worker *worker);

/* For a worker that has done that, or never will. */
void exec_leave_pool(exec_pool *pool, exec_worker *worker);

#endif
