#include "exec/debug/stops.h"

typedef struct adding {
    ptx_run_debugger *debugger;
    ptx_run_watch watch; /* of a breakpoint, only the address */
} adding;

/* A function's own address is that of its prologue, where nothing runs. */
static uint64_t instruction_at(const ptx_run_debugger *debugger, uint64_t address)
{
    const ptx_run_device *device = debugger->device;
    const uint64_t number = (address - EXEC_CODE_START) >> EXEC_MODULE_CODE_BITS;
    const ptx_run_module *module =
        number < device->modules.count ? device->modules.items[number].module : NULL;

    return module && exec_function_at(module, address) ? address + EXEC_INSTRUCTION_BYTES : address;
}

static void add_breakpoint(arena *memory, void *context)
{
    const adding *job = context;

    ++*map_slot(memory, &job->debugger->breakpoints, job->watch.address);
    job->debugger->breakpoint_count++;
}

ptx_status ptx_run_debug_break(ptx_run_debugger *debugger, uint64_t address)
{
    return arena_try(debugger->memory, add_breakpoint,
                     &(adding){debugger, {.address = instruction_at(debugger, address)}});
}

static void remove_breakpoint(arena *memory, void *context)
{
    const adding *job = context;

    if (!map_get(&job->debugger->breakpoints, job->watch.address))
        arena_fail(memory, PTX_ERROR_NOT_FOUND);
    --*map_slot(memory, &job->debugger->breakpoints, job->watch.address);
    job->debugger->breakpoint_count--;
}

ptx_status ptx_run_debug_unbreak(ptx_run_debugger *debugger, uint64_t address)
{
    return arena_try(debugger->memory, remove_breakpoint,
                     &(adding){debugger, {.address = instruction_at(debugger, address)}});
}

static void add_watch(arena *memory, void *context)
{
    const adding *job = context;

    VECTOR_PUSH(memory, &job->debugger->watches, job->watch);
}

ptx_status ptx_run_debug_watch(ptx_run_debugger *debugger, ptx_run_watch watch)
{
    return arena_try(debugger->memory, add_watch, &(adding){debugger, watch});
}

ptx_status ptx_run_debug_unwatch(ptx_run_debugger *debugger, ptx_run_watch watch)
{
    for (size_t i = 0; i < debugger->watches.count; i++) {
        ptx_run_watch *each = &debugger->watches.items[i];

        if (each->address == watch.address && each->size == watch.size &&
            each->reads == watch.reads && each->writes == watch.writes) {
            *each = VECTOR_POP(&debugger->watches);
            return PTX_OK;
        }
    }
    return PTX_ERROR_NOT_FOUND;
}

void exec_watch_access(exec_warp *warp, const exec_touch *touch)
{
    ptx_run_debugger *debugger = exec_debugger_of(warp->launch);

    for (size_t i = 0; i < debugger->watches.count; i++) {
        const ptx_run_watch *watch = &debugger->watches.items[i];

        if (!(watch->reads && (touch->direction & EXEC_READ)) &&
            !(watch->writes && (touch->direction & EXEC_WRITE)))
            continue;
        FOR_EACH_LANE(lane, touch->lanes) {
            const uint64_t start = touch->place.start + touch->offsets[lane];

            if (start - watch->address < watch->size || watch->address - start < touch->bytes)
                VECTOR_PUSH(warp->worker->memory, &debugger->watch_hits,
                            (exec_watch_hit){exec_name_thread(warp, lane), watch->address});
        }
    }
}

static bool is_watched(const ptx_run_debugger *debugger, uint64_t address)
{
    for (size_t i = 0; i < debugger->watches.count; i++) {
        if (debugger->watches.items[i].address == address)
            return true;
    }
    return false;
}

void exec_tell_watch_hits(ptx_run_debugger *debugger)
{
    for (size_t i = 0; i < debugger->watch_hits.count; i++) {
        const exec_watch_hit hit = debugger->watch_hits.items[i];

        /* The client may have ended the watch at an earlier hit. */
        if (is_watched(debugger, hit.address))
            exec_tell(debugger, (ptx_run_event){PTX_RUN_EVENT_WATCH, .thread = hit.thread,
                                                .address = hit.address});
    }
    debugger->watch_hits.count = 0;
}
