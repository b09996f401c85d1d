/* How the launch goes on after a stop. */
#ifndef PTX_RUN_GDB_RESUME_H
#define PTX_RUN_GDB_RESUME_H

#include "tools/ptx-run/gdb/state.h"

/* `actions` follow `vCont`. False if it cannot go on so; `reply` then has the answer. */
bool resume(gdb_stub *stub, const char *actions, FILE *reply);

#endif
