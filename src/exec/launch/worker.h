/* One thread of the host: it takes clusters from the grid, and gives their warps turns. */
#ifndef PTX_EXEC_LAUNCH_WORKER_H
#define PTX_EXEC_LAUNCH_WORKER_H

#include "exec/launch/standstill.h"

/* What the workers of a launch share. */
typedef struct exec_pool {
    exec_launch *launch;
    uint64_t batch; /* the clusters that a worker takes at a time */
    _Atomic uint64_t next_cluster, finished_clusters, work;
    atomic_bool is_pausing;
    const char *_Atomic host_wait; /* as ptx_run_progress has it */

    /* Under the launch's lock. */
    exec_standstill standstill;
    double host_wait_start; /* seconds; 0 unless all threads wait for the host */
    double last_progress;   /* seconds; 0 before the first look at the clock */
} exec_pool;

/* Works until no cluster is left, or the launch stops or pauses, and returns whether it has more to
 * do. A failure goes into the launch's `status`. The caller frees the worker's arena. */
bool exec_work(exec_pool *pool, exec_worker *worker);

/* After a pause, and before any worker goes on: sets this one's clocks, and drops what it knew of
 * the device's memory. */
ptx_status exec_refresh_worker(exec_worker *worker);

/* For a worker that will not work again. */
void exec_leave_pool(exec_pool *pool, exec_worker *worker);

#endif
