/* A fork is a branch whose ways only compute until they join. It is a selection by other means, so
 * a gap that decides it is no fault yet: all that either way writes becomes a gap. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_FORKS_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_FORKS_H

#include "exec/checks/uninitialized/state.h"

/* For lanes in which a gap decides the op. False unless that is a fork. */
bool gap_enter_fork(exec_warp *warp, const exec_op *op, exec_lanes lanes);

/* Before each op: the running lanes that are still within one. What it writes in them is a gap
 * already, and must stay one. */
exec_lanes gap_lanes_in_forks(exec_warp *warp, const exec_op *op);

#endif
