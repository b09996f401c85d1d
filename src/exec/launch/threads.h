/* The threads of a launch. */
#ifndef PTX_EXEC_LAUNCH_THREADS_H
#define PTX_EXEC_LAUNCH_THREADS_H

#include "exec/machine/state.h"

/* Runs the whole grid, on this thread and on new ones. The outcome is in `launch->status`. */
void exec_run_grid(exec_launch *launch);

#endif
