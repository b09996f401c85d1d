/* ptx-run's own end of the connection to gdb, on standard input and output. It carries packets to
 * and from the process whose kernels gdb is with, and speaks for the program while there is none.
 * The functions that take a relay do nothing if it is NULL. */
#ifndef PTX_RUN_GDB_RELAY_H
#define PTX_RUN_GDB_RELAY_H

#include "tools/ptx-run/session/channel.h"

typedef struct gdb_relay gdb_relay;

/* Replaces this process by a gdb that is connected to the same command, with `option` changed to
 * --gdb-stdio. Returns only after saying why it could not. */
int become_gdb(char **argv, const char *option);

/* Takes the two streams for itself: the program reads nothing, and writes to standard error. */
gdb_relay *relay_open(run_settings *settings);

/* For poll(): what to wait for, or -1; and for how long. */
int relay_descriptor(const gdb_relay *relay);
int relay_timeout(const gdb_relay *relay);

/* Call it when poll() returns. False if gdb has ended the program. */
bool relay_attend(gdb_relay *relay, bool has_input);

/* Answers a MESSAGE_GDB, now or once gdb has sent something. */
void relay_serve(gdb_relay *relay, int client, const message *sent);

void relay_forget(gdb_relay *relay, int client);

/* Tells gdb that the program has ended, and frees the relay. */
void relay_close(gdb_relay *relay, int status);

#endif
