/* gdb does `next` over a call, and `finish`, with a breakpoint of its own and `continue`. Were all
 * threads to go on, the next one would come to the user's breakpoint first. So such an errand is
 * recognised, and its thread is followed. */
#include "tools/ptx-run/gdb/resume.h"

#include <string.h>

#include "tools/common/array.h"
#include "tools/ptx-run/gdb/framing.h"
#include "tools/ptx-run/gdb/memory.h"
#include "tools/ptx-run/gdb/points.h"

typedef struct request {
    bool steps, resumes_all;
    uint32_t index; /* of the thread that is named */
} request;

static bool read_actions(const gdb_stub *stub, const char *actions, request *asked)
{
    *asked = (request){.index = stub->selected};
    if (*actions != ';')
        return false;
    while (take_prefix(&actions, ";")) {
        const bool steps = *actions == 's' || *actions == 'S';
        uint64_t id = 0;

        if (!steps && *actions != 'c' && *actions != 'C')
            return false;
        actions += strcspn(actions, ":;"); /* past a signal, which means nothing to a kernel */
        if (take_prefix(&actions, ":") && !take_prefix(&actions, "-1"))
            take_number(&actions, &id);
        if (id > stub->thread_count)
            return false;
        if (id > 0 && !asked->steps)
            asked->index = (uint32_t)id - 1;
        asked->steps |= steps;
        asked->resumes_all |= id == 0;
    }
    return true;
}

static bool is_new(const gdb_stub *stub, const stop_point *point)
{
    for (size_t i = 0; i < stub->earlier_count; i++) {
        if (stub->earlier_breakpoints[i] == point->address)
            return false;
    }
    return point->kind == BREAKPOINT && !*point->conditions;
}

/* Whether the thread returns to that address, or gdb is taking it through a prologue. */
static bool leads_to(const gdb_stub *stub, ptx_run_thread thread, uint64_t address)
{
    const uint32_t calls = call_count(stub, thread);
    const ptx_run_call call = call_at(stub, thread, calls);

    for (uint32_t level = 0; level < calls; level++) {
        if (call_at(stub, thread, level).address == address)
            return true;
    }
    return stub->was_stepped && call.address == call.start + INSTRUCTION_SIZE &&
           address > call.address && address < call.end;
}

/* False if there is none to follow. */
static bool choose_lead(gdb_stub *stub, ptx_run_thread selected)
{
    if (!breakpoint_at(stub, stub->errand) || call_count(stub, stub->errand_thread) == 0)
        stub->errand = 0;
    for (size_t i = 0; i < stub->point_count; i++) {
        if (is_new(stub, &stub->points[i]) && leads_to(stub, selected, stub->points[i].address)) {
            stub->errand = stub->points[i].address;
            stub->errand_thread = selected;
        }
    }
    stub->lead = stub->errand ? stub->errand_thread : selected;
    for (size_t i = 0; !stub->errand && i < stub->point_count; i++) {
        if (!is_private_watch(&stub->points[i]))
            continue;
        if (is_in_record(stub->points[i].address))
            stub->lead = owner_of_record(stub, stub->points[i].address);
        return true;
    }
    return stub->errand != 0;
}

static void remember_breakpoints(gdb_stub *stub)
{
    stub->earlier_count = 0;
    for (size_t i = 0; i < stub->point_count; i++)
        ARRAY_PUSH(stub->earlier_breakpoints, stub->earlier_count, stub->points[i].address);
}

static bool start_step(gdb_stub *stub, ptx_run_thread thread, FILE *reply)
{
    /* gdb steps a thread off a breakpoint with that one taken out, so no other may run meanwhile.
     * If it steps the thread again, it wants to see it past its instruction. */
    const ptx_run_step how =
        stub->is_locked && !stub->was_held ? PTX_RUN_STEP_ALONE : PTX_RUN_STEP_LANE;

    stub->lead = thread;
    stub->mode = stub->event->kind == PTX_RUN_EVENT_START ? RUN_TO_START : RUN_STEP;
    if (stub->mode == RUN_TO_START || ptx_run_debug_step(stub->debugger, thread, how) == PTX_OK)
        return true;
    /* It has ended. A stop without a signal keeps gdb from stepping it for ever. */
    stub->selected = thread.index;
    fprintf(reply, "T00thread:%x;", thread.index + 1);
    return false;
}

bool resume(gdb_stub *stub, const char *actions, FILE *reply)
{
    request asked;

    if (!read_actions(stub, actions, &asked)) {
        fputs("E01", reply);
        return false;
    }

    const ptx_run_thread thread = thread_at(stub, asked.index);

    stub->is_locked = !asked.resumes_all;
    if (asked.steps && !start_step(stub, thread, reply))
        return false;
    if (!asked.steps) {
        const bool has_lead = choose_lead(stub, thread);

        stub->lead = stub->is_locked ? thread : stub->lead;
        stub->mode =
            (has_lead || stub->is_locked) &&
                    ptx_run_debug_step(stub->debugger, stub->lead, PTX_RUN_STEP_LANE) == PTX_OK
                ? RUN_FOLLOW
                : RUN_FREELY;
    }
    if (asked.resumes_all || !asked.steps)
        remember_breakpoints(stub);
    stub->was_stepped = asked.steps;
    return true;
}
