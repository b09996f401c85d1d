/* How the stub reaches gdb. */
#ifndef PTX_RUN_GDB_LINK_H
#define PTX_RUN_GDB_LINK_H

#include <stdbool.h>
#include <stddef.h>

typedef enum gdb_claim {
    GDB_REFUSED, /* another process has it */
    GDB_WAITING, /* for the answer to its first packet */
    GDB_RUNNING  /* a process that has ended had it, and it waits for a stop */
} gdb_claim;

/* Packets come and go without their frames. */
typedef struct gdb_link {
    gdb_claim (*claim)(void);
    char *(*receive)(void); /* to free(); NULL once gdb has gone */
    void (*send)(const char *bytes, size_t length);
    bool (*is_interrupted)(void); /* since it was last asked */
    void (*say)(const char *text);
    const char *folder; /* for PTX that is in no file */
} gdb_link;

#endif
