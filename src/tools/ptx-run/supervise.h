/* Running a child process, and serving it and its own children until it ends. */
#ifndef PTX_RUN_SUPERVISE_H
#define PTX_RUN_SUPERVISE_H

#include "tools/ptx-run/gdb_relay.h"
#include "tools/ptx-run/profile/profile.h"
#include "tools/ptx-run/reporter.h"

/* Runs in the child, and gives its exit status. */
typedef int child_fn(const void *context);

/* The child's exit status, or 128 and the number of the signal that ended it. `relay` is NULL
 * without gdb. */
int supervise(child_fn *run, const void *context, const run_settings *settings, reporter *report,
              profile *counts, gdb_relay *relay);

#endif
