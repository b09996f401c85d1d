/* Putting off the signals that end a tool, until it has removed its temporary files. */
#ifndef TOOLS_INTERRUPTION_H
#define TOOLS_INTERRUPTION_H

#include <stdbool.h>

/* While any thread is between these two calls, SIGHUP, SIGINT, SIGPIPE, SIGQUIT and SIGTERM are
 * only noted. Once one has come neither call returns, and the last thread to leave ends the
 * process with that signal. A signal that the process ignores stays ignored. */
void interruption_defer(void);
void interruption_allow(void);

/* Whether a signal is waiting, so that the thread should give up and clean up. */
bool interruption_is_waiting(void);

#endif
