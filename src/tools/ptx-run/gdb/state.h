/* The inside of the stub.
 *
 * gdb's threads are the places in a block: its thread N is the one with index N - 1 in whichever
 * block has stopped. A list of all the grid's threads would be too long, and would keep changing.
 */
#ifndef PTX_RUN_GDB_STATE_H
#define PTX_RUN_GDB_STATE_H

#include <ptx/elf_gdb.h>
#include <ptx/run_debug.h>

#include "tools/common/hash.h"
#include "tools/ptx-run/gdb/filter.h"
#include "tools/ptx-run/gdb/link.h"

/* Addresses that no memory has. */
#define LAUNCHER_ADDRESS UINT64_C(0x47ff00000000)
#define LAUNCHER_RETURN (LAUNCHER_ADDRESS + PTX_GDB_LAUNCHER_RETURN)
#define RESULT_ADDRESS (LAUNCHER_ADDRESS + 0x1000)
#define RECORDS_ADDRESS (UINT64_C(1) << 56)

enum {
    INSTRUCTION_SIZE = 16,
    MAX_CALLS = 1 << 16, /* records for each thread */
    MAX_RESULT = 4096
};

typedef struct library {
    const ptx_run_module *module; /* NULL for the launcher, which is the first */
    ptx_gdb_image *image;
    uint64_t serial; /* names its file */
} library;

/* The numbers are those of the packet `Z`. */
typedef enum point_kind {
    BREAKPOINT = 0,
    HARDWARE_BREAKPOINT = 1,
    WRITE_WATCH = 2,
    READ_WATCH = 3,
    ACCESS_WATCH = 4
} point_kind;

typedef struct stop_point {
    point_kind kind;
    uint64_t address, size;
    char *conditions; /* as the packet has them; or "" */
    /* If it watches a register: all of the record, and the register's first bytes. */
    hash contents;
    uint64_t value;
} stop_point;

typedef enum run_mode {
    RUN_FREELY,
    RUN_TO_START, /* a step, before the kernel has threads */
    RUN_STEP,
    RUN_FOLLOW /* one thread goes ahead, and the others pass breakpoints */
} run_mode;

typedef struct gdb_stub {
    gdb_link link;
    enum {
        UNCLAIMED,
        ATTACHED,
        DETACHED
    } attachment;
    ptx_run_debugger *debugger;
    const ptx_run_event *event;

    library *libraries;
    size_t library_count;
    uint64_t next_serial;
    bool libraries_changed; /* since gdb read them */
    char *document;         /* that gdb is reading in parts */

    stop_point *points;
    size_t point_count;
    uint64_t *earlier_breakpoints; /* those that there were when all threads last went on */
    size_t earlier_count;
    thread_filter filter;

    /* The latest stop. */
    char stop_reply[96];
    uint32_t thread_count; /* the most that a block has had */
    ptx_run_thread stopped;
    uint64_t shown_address; /* where gdb is told that thread is; or 0 for where it is */
    uint32_t selected;      /* the index of the thread that gdb looks at */
    ptx_gdb_result result;
    uint8_t result_bytes[MAX_RESULT];

    /* How it goes on. */
    run_mode mode;
    ptx_run_thread lead; /* that steps, or is followed */
    bool is_locked;      /* gdb expects a stop of no other thread */
    bool was_held, was_stepped;
    ptx_run_thread errand_thread; /* is followed for as long as there is a breakpoint at: */
    uint64_t errand;
    int64_t next_poll; /* nanoseconds */
} gdb_stub;

static inline ptx_run_dim3 position_in(ptx_run_dim3 size, uint64_t number)
{
    return (ptx_run_dim3){(uint32_t)(number % size.x), (uint32_t)(number / size.x % size.y),
                          (uint32_t)(number / size.x / size.y)};
}

static inline ptx_run_thread thread_at(const gdb_stub *stub, uint32_t index)
{
    return (ptx_run_thread){stub->stopped.block, index};
}

static inline bool is_same_thread(ptx_run_thread a, ptx_run_thread b)
{
    return a.block == b.block && a.index == b.index;
}

/* With the kernel; 0 if the thread is not running. */
static inline uint32_t call_count(const gdb_stub *stub, ptx_run_thread thread)
{
    uint32_t calls;

    ptx_run_debug_thread(stub->debugger, thread, &calls);
    return calls;
}

/* Level 0 is the launcher, and level 1 the kernel. */
static inline ptx_run_call call_at(const gdb_stub *stub, ptx_run_thread thread, uint32_t level)
{
    ptx_run_call call = {.address = LAUNCHER_RETURN};

    if (level > 0)
        ptx_run_debug_call(stub->debugger, thread, level - 1, &call);
    return call;
}

static inline ptx_run_call innermost_call(const gdb_stub *stub, ptx_run_thread thread)
{
    return call_at(stub, thread, call_count(stub, thread));
}

#endif
