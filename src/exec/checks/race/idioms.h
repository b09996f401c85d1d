/* Loads that race by the letter of the model, but cannot change a result. */
#ifndef PTX_EXEC_CHECKS_RACE_IDIOMS_H
#define PTX_EXEC_CHECKS_RACE_IDIOMS_H

#include "exec/checks/race/state.h"

/* `ops` are the program's. */
void race_excuse_loads(arena *memory, const exec_function *function, race_op *ops);

#endif
