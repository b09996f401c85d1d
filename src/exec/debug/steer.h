/* Running a launch an instruction at a time, with a lane that steps ahead of the others. */
#ifndef PTX_EXEC_DEBUG_STEER_H
#define PTX_EXEC_DEBUG_STEER_H

#include "exec/debug/debugger.h"

/* For the launch's `steer`. */
int64_t exec_steer(exec_warp *warp, int64_t budget);

/* The hook that keeps the result of a lane that steps. */
void exec_note_return(exec_warp *warp, exec_frame *frame, exec_lanes lanes);

#endif
