/* The findings for a launch that does not end. */
#ifndef PTX_EXEC_LAUNCH_DEADLOCK_H
#define PTX_EXEC_LAUNCH_DEADLOCK_H

#include "exec/machine/state.h"

/* Stops the launch, and says who waits for what among these clusters. */
_Noreturn void exec_report_deadlock(exec_cluster *const *clusters, size_t count,
                                    bool depends_on_host);

/* Says who among these clusters polls the host's memory, and where. The worker owns the text. */
const char *exec_describe_host_wait(exec_cluster *const *clusters, size_t count,
                                    const exec_region *polled);

/* Stops the launch where one of the cluster's threads is. */
_Noreturn void exec_report_work_limit(exec_cluster *cluster);

#endif
