/* The gaps of a new frame, and those that arguments and results carry. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_CALLS_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_CALLS_H

#include "exec/checks/uninitialized/state.h"

void gap_enter(exec_warp *warp, exec_frame *frame, exec_lanes lanes);

void gap_return(exec_warp *warp, exec_frame *frame, exec_lanes lanes);

#endif
