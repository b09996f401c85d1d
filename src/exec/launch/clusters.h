/* The clusters that a worker runs. Their memory is used again, so it goes with those that are
 * running and not with the grid. */
#ifndef PTX_EXEC_LAUNCH_CLUSTERS_H
#define PTX_EXEC_LAUNCH_CLUSTERS_H

#include "exec/machine/state.h"

/* Adds the grid's cluster of that number to the worker's. */
void exec_start_cluster(exec_worker *worker, uint64_t number);

/* Removes one whose threads have all exited. The last takes its place. */
void exec_end_cluster(exec_worker *worker, size_t index);

#endif
