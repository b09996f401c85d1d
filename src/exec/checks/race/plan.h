/* What a kernel's instructions ask of the race check. */
#ifndef PTX_EXEC_CHECKS_RACE_PLAN_H
#define PTX_EXEC_CHECKS_RACE_PLAN_H

#include "exec/checks/race/state.h"

/* Also leaves the launch one worker, if its clusters can order each other. */
race_launch *race_plan(exec_launch *launch);

#endif
