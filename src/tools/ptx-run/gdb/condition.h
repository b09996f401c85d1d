/* The conditions of breakpoints, which gdb compiles for us. To ask gdb about each thread of a large
 * grid would take minutes. See "The GDB Agent Expression Mechanism" in its manual. */
#ifndef PTX_RUN_GDB_CONDITION_H
#define PTX_RUN_GDB_CONDITION_H

#include "tools/ptx-run/gdb/state.h"

/* `conditions` are those of a packet `Z`. gdb tests them again at a stop, so one that cannot be
 * evaluated counts as true. */
bool any_condition_holds(const gdb_stub *stub, ptx_run_thread thread, const char *conditions);

#endif
