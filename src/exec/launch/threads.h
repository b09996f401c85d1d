/* The threads of a launch. */
#ifndef PTX_EXEC_LAUNCH_THREADS_H
#define PTX_EXEC_LAUNCH_THREADS_H

#include "exec/machine/state.h"

typedef struct exec_crew exec_crew;

/* In the launch's arena. */
exec_crew *exec_new_crew(exec_launch *launch);

/* Runs the grid, on this thread and on new ones. If it pauses, this says how in `pause` and returns
 * true. Otherwise the outcome is in `launch->status`, and `*work` has the work, earlier work too.
 */
bool exec_run_grid(exec_crew *crew, ptx_run_pause *pause, uint64_t *work);

#endif
