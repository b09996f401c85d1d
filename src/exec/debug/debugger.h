/* The inside of a debugger. It is an observer of launches, and can also decide which lanes run. */
#ifndef PTX_EXEC_DEBUG_DEBUGGER_H
#define PTX_EXEC_DEBUG_DEBUGGER_H

#include <ptx/run_debug.h>

#include "exec/machine/observer.h"

enum {
    EXEC_STEERING_EVENTS =
        PTX_RUN_EVENT_BREAKPOINT | PTX_RUN_EVENT_WATCH | PTX_RUN_EVENT_STEP | PTX_RUN_EVENT_TICK,
    EXEC_MAX_RESULT = 4096
};

typedef struct exec_step {
    exec_warp *warp; /* NULL if none is under way */
    unsigned lane;
    ptx_run_step how;
    ptx_symbol returned_from;
    size_t result_size;
} exec_step;

typedef struct exec_watch_hit {
    ptx_run_thread thread;
    uint64_t address;
} exec_watch_hit;

struct ptx_run_debugger {
    arena *memory;
    ptx_run_device *device;
    exec_attendant attendant; /* what the device knows of it */
    exec_observer observer;   /* with the hooks that the present launch needs */
    ptx_run_event_fn *on_event;
    void *context;
    uint32_t events;
    pthread_mutex_t lock; /* held while a worker tells of a finding */

    map breakpoints; /* from an address to how often it is set */
    size_t breakpoint_count;
    VECTOR(ptx_run_watch) watches;

    exec_launch *launch;               /* NULL between launches */
    exec_worker *worker;               /* whose threads are there; or NULL */
    VECTOR(exec_watch_hit) watch_hits; /* not yet told; in the worker's arena */
    uint32_t until_tick;               /* instructions */
    uint32_t others_turn; /* instructions for which a lane that steps gets no precedence */
    exec_step step;
    uint8_t result[EXEC_MAX_RESULT];
};

/* What a warp has in `observed`, while the debugger steers. */
typedef struct exec_trail {
    /* Lanes that the client has seen at an instruction, and that have not yet got past it. */
    exec_lanes seen;
    uint64_t seen_at[EXEC_LANES];
} exec_trail;

static inline ptx_run_debugger *exec_debugger_of(const exec_launch *launch)
{
    return launch->observed[EXEC_DEBUGGER];
}

static inline ptx_run_thread exec_name_thread(const exec_warp *warp, unsigned lane)
{
    return (ptx_run_thread){warp->block->number, exec_thread(warp, lane)};
}

/* Adds what there is to say of the launch, and calls the client if it listens. */
static inline void exec_tell(ptx_run_debugger *debugger, ptx_run_event event)
{
    const exec_launch *launch = debugger->launch;

    if (!(debugger->events & event.kind))
        return;
    if (launch) {
        event.module = launch->module;
        event.path = launch->module->path;
        event.kernel = launch->kernel;
        event.grid = launch->grid;
        event.block = launch->block;
    }
    debugger->on_event(debugger->context, debugger, &event);
}

#endif
