/* How gaps pass through asynchronous copies. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_COPIES_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_COPIES_H

#include "exec/checks/uninitialized/state.h"

void gap_copy(exec_warp *warp, const exec_async_event *event);

#endif
