/* The interpreter's loop. */
#ifndef PTX_EXEC_LAUNCH_TURN_H
#define PTX_EXEC_LAUNCH_TURN_H

#include "exec/machine/state.h"

typedef enum exec_turn {
    EXEC_TURN_IDLE, /* all its lanes were waiting, or had exited */
    EXEC_TURN_SPUN, /* it ended with lanes that gave way to others */
    EXEC_TURN_WORKED
} exec_turn;

/* Runs a warp until no lane can go on, or for about `budget` ops. */
exec_turn exec_run_warp(exec_warp *warp, int64_t budget);

/* Its parts, which a debugger uses too. The first puts the lanes at the start of the kernel. The
 * second runs the running strand until another should, lists it, and returns what is left of the
 * budget. */
void exec_start_warp(exec_warp *warp);
int64_t exec_run_strand(exec_warp *warp, int64_t budget);

#endif
