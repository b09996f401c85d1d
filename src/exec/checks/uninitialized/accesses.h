/* How gaps pass between registers and memory. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_ACCESSES_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_ACCESSES_H

#include "exec/checks/uninitialized/state.h"

/* The op's results have no gaps yet. */
void gap_touch(exec_warp *warp, const exec_touch *touch);

#endif
