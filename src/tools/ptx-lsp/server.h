/* The server: its life cycle, and the order of its work.
 *
 * It has one thread. All that has arrived is read before each message is dealt with, so a request
 * that is cancelled while it waits costs nothing. Findings wait until there is nothing else to do,
 * so a burst of changes is analysed once. */
#ifndef PTX_LSP_SERVER_H
#define PTX_LSP_SERVER_H

#include "tools/common/cli.h"

/* Serves until the editor says "exit" or goes away. As the protocol asks, the status is EXIT_CLEAN
 * only if it said "shutdown" first. */
exit_status serve(int descriptor, FILE *out);

#endif
