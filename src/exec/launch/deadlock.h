/* The findings for a launch that does not end. */
#ifndef PTX_EXEC_LAUNCH_DEADLOCK_H
#define PTX_EXEC_LAUNCH_DEADLOCK_H

#include "exec/machine/state.h"

/* Stops the launch, and says who waits for what among these clusters. */
_Noreturn void exec_report_deadlock(exec_cluster *const *clusters, size_t count,
                                    bool depends_on_host);

/* Stops the launch where one of the cluster's threads is. */
_Noreturn void exec_report_work_limit(exec_cluster *cluster);

#endif
