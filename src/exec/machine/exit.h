/* The end of threads. */
#ifndef PTX_EXEC_MACHINE_EXIT_H
#define PTX_EXEC_MACHINE_EXIT_H

#include "exec/machine/state.h"

/* Ends running lanes, and frees those who waited only for them. */
void exec_exit(exec_warp *warp, exec_lanes lanes);

#endif
