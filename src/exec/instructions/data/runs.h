/* Weak loads and stores in which neighbouring lanes touch neighbouring values, or the same. */
#ifndef PTX_EXEC_INSTRUCTIONS_DATA_RUNS_H
#define PTX_EXEC_INSTRUCTIONS_DATA_RUNS_H

#include "exec/instructions/data/transfer.h"

/* NULL unless each lane moves one word or one long. */
const exec_routine *exec_routine_for_runs(const exec_transfer_plan *how);

#endif
