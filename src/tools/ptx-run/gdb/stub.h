/* A debugger of a device that serves gdb's remote protocol. It first stops when a kernel starts. */
#ifndef PTX_RUN_GDB_STUB_H
#define PTX_RUN_GDB_STUB_H

#include <ptx/run_debug.h>

#include "tools/ptx-run/gdb/link.h"

typedef struct gdb_stub gdb_stub;

gdb_stub *gdb_stub_new(const gdb_link *link);
void gdb_stub_free(gdb_stub *stub);

/* Takes every kind of event. False once it needs no more. */
bool gdb_stub_take(gdb_stub *stub, ptx_run_debugger *debugger, const ptx_run_event *event);

#endif
