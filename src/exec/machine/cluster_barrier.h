/* A cluster's barrier. It counts threads, and does not wait for those that have exited. */
#ifndef PTX_EXEC_MACHINE_CLUSTER_BARRIER_H
#define PTX_EXEC_MACHINE_CLUSTER_BARRIER_H

#include "exec/machine/state.h"

void exec_arrive_at_cluster(exec_warp *warp, exec_lanes lanes);
void exec_wait_for_cluster(exec_warp *warp, exec_lanes lanes);

/* For lanes that have just exited. */
void exec_leave_cluster(exec_warp *warp, exec_lanes lanes);

#endif
