/* Breakpoints and watches. */
#ifndef PTX_EXEC_DEBUG_STOPS_H
#define PTX_EXEC_DEBUG_STOPS_H

#include "exec/debug/debugger.h"

/* The hook that notes which threads touch watched bytes. */
void exec_watch_access(exec_warp *warp, const exec_touch *touch);

/* Tells the client of those. */
void exec_tell_watch_hits(ptx_run_debugger *debugger);

#endif
