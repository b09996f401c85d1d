/* The debugger of a session's device, for --gdb and --core. */
#ifndef PTX_RUN_DEBUGGING_H
#define PTX_RUN_DEBUGGING_H

#include "tools/ptx-run/session/channel.h"

/* Sends a message to ptx-run, and waits for the answer. False if it has gone. */
typedef bool ask_fn(message_kind kind, const void *bytes, size_t length, message *answer);

/* Attaches one if the settings call for it. They must last. */
ptx_status debugging_start(ptx_run_device *device, const run_settings *settings, ask_fn *ask);

/* Says whether ptx-run has shown the finding that this thread has just made. */
void debugging_note_finding(bool is_shown);

#endif
