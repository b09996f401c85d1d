/* Which events are stops for gdb, and what it is told of them. */
#include "tools/ptx-run/gdb/stub.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tools/common/cli.h"
#include "tools/ptx-run/gdb/libraries.h"
#include "tools/ptx-run/gdb/points.h"
#include "tools/ptx-run/gdb/requests.h"

/* gdb has numbers of its own. */
typedef enum gdb_signal {
    GDB_SIGINT = 2,
    GDB_SIGILL = 4,
    GDB_SIGTRAP = 5,
    GDB_SIGABRT = 6,
    GDB_SIGBUS = 10,
    GDB_SIGSEGV = 11,
    GDB_SIGUSR1 = 30
} gdb_signal;

enum {
    BETWEEN_POLLS = 20 * 1000 * 1000, /* nanoseconds */
    SECOND = 1000 * 1000 * 1000
};

typedef struct stop {
    ptx_run_thread thread;
    gdb_signal signal;
    const stop_point *point; /* that it is at; or NULL */
    bool is_for_libraries;
} stop;

gdb_stub *gdb_stub_new(const gdb_link *link)
{
    gdb_stub *stub = cli_allocated(calloc(1, sizeof *stub));

    stub->link = *link;
    add_launcher(stub);
    return stub;
}

void gdb_stub_free(gdb_stub *stub)
{
    for (size_t i = 0; i < stub->library_count; i++)
        ptx_gdb_image_free(stub->libraries[i].image);
    for (size_t i = 0; i < stub->point_count; i++)
        free(stub->points[i].conditions);
    free(stub->libraries);
    free(stub->points);
    free(stub->earlier_breakpoints);
    free(stub->document);
    free(stub);
}

static void word_stop(gdb_stub *stub, const stop *it)
{
    static const char *const reasons[] = {"swbreak", "hwbreak", "watch", "rwatch", "awatch"};
    FILE *out = cli_allocated(fmemopen(stub->stop_reply, sizeof stub->stop_reply, "w"));

    fprintf(out, "T%02xthread:%x;", it->signal, it->thread.index + 1);
    if (it->is_for_libraries)
        fputs("library:;", out);
    else if (it->point && it->point->kind >= WRITE_WATCH)
        fprintf(out, "%s:%" PRIx64 ";", reasons[it->point->kind], it->point->address);
    else if (it->point)
        fprintf(out, "%s:;", reasons[it->point->kind]);
    fclose(out);
}

static void note_result(gdb_stub *stub)
{
    const ptx_run_event *event = stub->event;
    const library *running = library_of(stub, event->module);

    stub->result = (ptx_gdb_result){0};
    if (!running || event->result_size == 0 || event->result_size > sizeof stub->result_bytes)
        return;
    memcpy(stub->result_bytes, event->result, event->result_size);
    stub->result = ptx_gdb_image_result(running->image, event->returned_from, event->result,
                                        event->result_size, RESULT_ADDRESS);
}

static void prepare_stop(gdb_stub *stub, stop it)
{
    /* gdb gives up if a thread other than the one that it steps alone comes back. */
    if (stub->is_locked && stub->mode == RUN_STEP)
        it.thread = stub->lead;
    ptx_run_debug_cancel_step(stub->debugger);
    stub->stopped = it.thread;
    stub->selected = it.thread.index;
    stub->was_held = stub->event->is_held;
    stub->shown_address = it.point && it.point->kind < WRITE_WATCH ? it.point->address : 0;
    /* Just inside its instruction, the thread is off the breakpoint and still on the line. */
    if (stub->was_held)
        stub->shown_address = innermost_call(stub, it.thread).address + 1;
    note_result(stub);
    word_stop(stub, &it);
    fflush(stdout);
}

static void halt(gdb_stub *stub, stop it)
{
    prepare_stop(stub, it);
    stub->link.send(stub->stop_reply, strlen(stub->stop_reply));
    serve_requests(stub);
}

static bool is_interrupted(gdb_stub *stub)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);

    const int64_t now = (int64_t)time.tv_sec * SECOND + time.tv_nsec;

    if (now < stub->next_poll)
        return false;
    stub->next_poll = now + BETWEEN_POLLS;
    return stub->link.is_interrupted();
}

static void start_kernel(gdb_stub *stub)
{
    const ptx_run_dim3 size = stub->event->block;
    stop first = {.signal = GDB_SIGTRAP, .is_for_libraries = stub->libraries_changed};

    if (stub->thread_count < size.x * size.y * size.z)
        stub->thread_count = size.x * size.y * size.z;
    if (stub->attachment == UNCLAIMED) {
        const gdb_claim claim = stub->link.claim();

        stub->attachment = claim == GDB_REFUSED ? DETACHED : ATTACHED;
        if (claim == GDB_REFUSED)
            stub->link.say("gdb is with one process at a time, so another runs without it");
        if (claim == GDB_WAITING) {
            prepare_stop(stub, (stop){.signal = GDB_SIGTRAP});
            serve_requests(stub);
        }
        if (claim != GDB_RUNNING)
            return;
    }
    if (first.is_for_libraries)
        halt(stub, first);
}

static void end_kernel(gdb_stub *stub)
{
    stub->errand = 0;
    if (stub->mode == RUN_STEP || stub->mode == RUN_TO_START)
        halt(stub, (stop){stub->lead, GDB_SIGTRAP, NULL, false});
    stub->mode = RUN_FREELY;
}

static void unload_module(gdb_stub *stub)
{
    const library *leaving = library_of(stub, stub->event->module);
    uint64_t start;
    size_t size;

    /* gdb forgets them without a word. */
    if (leaving && ptx_gdb_image_code(leaving->image, &start, &size) && size > 0)
        remove_points(stub, start, size);
    remove_library(stub);
}

static gdb_signal signal_for(ptx_run_kind kind)
{
    switch (kind) {
    case PTX_RUN_OUT_OF_BOUNDS:
        return GDB_SIGSEGV;
    case PTX_RUN_MISALIGNED:
        return GDB_SIGBUS;
    case PTX_RUN_TRAP:
        return GDB_SIGABRT;
    case PTX_RUN_UNSUPPORTED:
        return GDB_SIGILL;
    default:
        return GDB_SIGUSR1;
    }
}

static bool passes_filter(const gdb_stub *stub)
{
    const ptx_run_event *event = stub->event;

    return filter_passes(&stub->filter, position_in(event->grid, event->thread.block),
                         position_in(event->block, event->thread.index));
}

static void reach_breakpoint(gdb_stub *stub)
{
    const ptx_run_thread thread = stub->event->thread;
    const stop_point *point =
        stub->mode == RUN_FREELY && passes_filter(stub) ? breakpoint_hit(stub, thread) : NULL;

    if (point)
        halt(stub, (stop){thread, GDB_SIGTRAP, point, false});
}

static void touch_watched(gdb_stub *stub)
{
    const ptx_run_event *event = stub->event;
    const stop_point *point = watchpoint_at(stub, event->address);
    const bool is_lead = stub->mode != RUN_FREELY && is_same_thread(event->thread, stub->lead);

    if (point && (is_lead || (!stub->is_locked && !is_private_watch(point) && passes_filter(stub))))
        halt(stub, (stop){event->thread, GDB_SIGTRAP, point, false});
}

static void end_step(gdb_stub *stub)
{
    stop it = {stub->lead, GDB_SIGTRAP, register_watch_hit(stub), false};

    if (!it.point && stub->mode == RUN_FOLLOW)
        it.point = breakpoint_hit(stub, it.thread);
    if (!it.point && stub->mode == RUN_STEP && !stub->is_locked && is_interrupted(stub))
        it.signal = GDB_SIGINT;
    if (it.point || stub->mode == RUN_STEP)
        halt(stub, it);
    else if (ptx_run_debug_step(stub->debugger, it.thread, PTX_RUN_STEP_LANE) != PTX_OK)
        stub->mode = RUN_FREELY;
}

static void tick(gdb_stub *stub)
{
    if (stub->mode == RUN_TO_START)
        halt(stub, (stop){{stub->event->thread.block, stub->lead.index}, GDB_SIGTRAP, NULL, false});
    else if (is_interrupted(stub))
        halt(stub, (stop){stub->mode == RUN_FREELY ? stub->event->thread : stub->lead, GDB_SIGINT,
                          NULL, false});
}

bool gdb_stub_take(gdb_stub *stub, ptx_run_debugger *debugger, const ptx_run_event *event)
{
    stub->debugger = debugger;
    stub->event = event;
    switch (stub->attachment == DETACHED ? PTX_RUN_ALL_EVENTS : event->kind) {
    case PTX_RUN_EVENT_LOAD:
        add_library(stub);
        break;
    case PTX_RUN_EVENT_UNLOAD:
        unload_module(stub);
        break;
    case PTX_RUN_EVENT_START:
        start_kernel(stub);
        break;
    case PTX_RUN_EVENT_END:
        end_kernel(stub);
        break;
    case PTX_RUN_EVENT_FINDING:
        halt(stub, (stop){event->thread, signal_for(event->finding->kind), NULL, false});
        break;
    case PTX_RUN_EVENT_BREAKPOINT:
        reach_breakpoint(stub);
        break;
    case PTX_RUN_EVENT_WATCH:
        touch_watched(stub);
        break;
    case PTX_RUN_EVENT_STEP:
        end_step(stub);
        break;
    case PTX_RUN_EVENT_TICK:
        tick(stub);
        break;
    case PTX_RUN_ALL_EVENTS:
        break;
    }
    if (stub->attachment == DETACHED)
        remove_points(stub, 0, UINT64_MAX);
    return stub->attachment != DETACHED;
}
