/* A core dump for cuda-gdb, of the block in which a finding was made. */
#ifndef PTX_RUN_CORE_DUMP_H
#define PTX_RUN_CORE_DUMP_H

#include <ptx/run_debug.h>

/* During the finding's event. Returns what to tell the user, to free(). */
char *write_core_dump(ptx_run_debugger *debugger, const ptx_run_event *event, const char *path);

#endif
