/* A debugger of a device that serves gdb's remote protocol. It first stops when a kernel starts. */
#ifndef PTX_RUN_GDB_STUB_H
#define PTX_RUN_GDB_STUB_H

#include <ptx/run_debug.h>

typedef struct gdb_stub gdb_stub;

typedef enum gdb_claim {
    GDB_REFUSED, /* another process has it */
    GDB_WAITING, /* for the answer to its first packet */
    GDB_RUNNING  /* a process that has ended had it, and it waits for a stop */
} gdb_claim;

/* The way to gdb, for the contents of packets. */
typedef struct gdb_link {
    gdb_claim (*claim)(void);
    char *(*receive)(void); /* to free(); NULL once gdb has gone */
    void (*send)(const char *bytes, size_t length);
    bool (*is_interrupted)(void); /* since it was last asked */
    void (*say)(const char *text);
    const char *folder; /* for PTX that is in no file */
} gdb_link;

gdb_stub *gdb_stub_new(const gdb_link *link);
void gdb_stub_free(gdb_stub *stub);

/* Takes every kind of event. False once it needs no more. */
bool gdb_stub_take(gdb_stub *stub, ptx_run_debugger *debugger, const ptx_run_event *event);

#endif
