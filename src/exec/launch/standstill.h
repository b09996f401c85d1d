/* Whether all the workers of a launch are stuck for good, when each knows only of its own warps. */
#ifndef PTX_EXEC_LAUNCH_STANDSTILL_H
#define PTX_EXEC_LAUNCH_STANDSTILL_H

#include "exec/launch/probe.h"

/* What they share, under the launch's lock. */
typedef struct exec_standstill {
    uint32_t live_workers; /* also those that have not yet started */
    bool is_caller_idle;   /* the thread that made the launch has done its share */
    uint64_t epoch;        /* from 1; rises when a worker may have changed what another waits for */
    uint32_t stuck_workers; /* that were stuck for a whole probe in this epoch */
    uint32_t stuck_epochs;  /* in a row, in which all were */
    bool polls_global, polls_host, is_restless; /* any, in those */
    bool has_moved;                             /* since the last pause */
} exec_standstill;

/* What each keeps. */
typedef struct exec_stall {
    bool was_stuck;
    uint64_t readings;
    uint64_t probe_epoch, stuck_epoch;
} exec_stall;

typedef enum exec_outlook {
    EXEC_MAY_MOVE,
    EXEC_WAITS_FOR_HOST, /* which has other threads */
    EXEC_PAUSES,
    EXEC_DEADLOCKED,
    EXEC_DEADLOCKED_WITH_HOST /* which could release them, if it were not waiting for the launch */
} exec_outlook;

/* A worker has moved after being stuck, or has left. */
void exec_stir(exec_standstill *all);

/* After a pause, in which any memory may have changed. */
void exec_look_again(exec_standstill *all, bool may_pause);

/* A worker's probe has found it stuck; or restless, if the launch may pause. */
exec_outlook exec_get_stuck(const exec_launch *launch, exec_standstill *all, exec_stall *own,
                            const exec_diagnosis *found);

#endif
