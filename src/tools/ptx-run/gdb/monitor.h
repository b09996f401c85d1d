/* gdb's command `monitor`, for what gdb itself has no words for. */
#ifndef PTX_RUN_GDB_MONITOR_H
#define PTX_RUN_GDB_MONITOR_H

#include "tools/ptx-run/gdb/state.h"

/* Answers what follows `qRcmd,`. */
void answer_monitor(gdb_stub *stub, const char *request, FILE *reply);

#endif
