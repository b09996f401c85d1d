/* Answering gdb while the launch is stopped. */
#ifndef PTX_RUN_GDB_REQUESTS_H
#define PTX_RUN_GDB_REQUESTS_H

#include "tools/ptx-run/gdb/state.h"

/* Returns when gdb lets the launch go on, or leaves. */
void serve_requests(gdb_stub *stub);

#endif
