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

#endif
