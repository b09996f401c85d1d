#include "tools/ptx-run/gdb/points.h"

#include "tools/common/array.h"
#include "tools/ptx-run/gdb/condition.h"
#include "tools/ptx-run/gdb/framing.h"
#include "tools/ptx-run/gdb/memory.h"

static bool is_watch(const stop_point *point)
{
    return point->kind >= WRITE_WATCH;
}

static ptx_run_watch watch_for(const stop_point *point)
{
    return (ptx_run_watch){point->address, point->size, point->kind != WRITE_WATCH,
                           point->kind != READ_WATCH};
}

static uint64_t watched_value(const gdb_stub *stub, const stop_point *point)
{
    uint64_t value = 0;

    read_memory(stub, owner_of_record(stub, point->address), point->address, &value, sizeof value);
    return value;
}

static void note_contents(const gdb_stub *stub, stop_point *point)
{
    point->contents = hash_record(stub, point->address);
    point->value = watched_value(stub, point);
}

static void remove_point(gdb_stub *stub, size_t index)
{
    stop_point *point = &stub->points[index];

    if (!is_watch(point))
        ptx_run_debug_unbreak(stub->debugger, point->address);
    else if (!is_in_record(point->address))
        ptx_run_debug_unwatch(stub->debugger, watch_for(point));
    free(point->conditions);
    *point = stub->points[--stub->point_count];
}

static bool add_point(gdb_stub *stub, stop_point point, const char *conditions)
{
    if (!is_watch(&point)) {
        if (point.address % INSTRUCTION_SIZE != 0 ||
            ptx_run_debug_break(stub->debugger, point.address) != PTX_OK)
            return false;
    } else if (is_in_record(point.address)) {
        if (point.kind != WRITE_WATCH)
            return false;
        note_contents(stub, &point);
    } else if (ptx_run_debug_watch(stub->debugger, watch_for(&point)) != PTX_OK) {
        return false;
    }
    point.conditions = cli_format("%s", conditions);
    ARRAY_PUSH(stub->points, stub->point_count, point);
    return true;
}

/* gdb sets a breakpoint again to change its conditions. */
void answer_point_request(gdb_stub *stub, const char *request, bool is_set, FILE *reply)
{
    stop_point point = {0};
    uint64_t kind;

    if (!take_number(&request, &kind) || kind > ACCESS_WATCH || !take_prefix(&request, ",") ||
        !take_number(&request, &point.address) || !take_prefix(&request, ",") ||
        !take_number(&request, &point.size))
        return;
    point.kind = (point_kind)kind;
    take_prefix(&request, ";");
    for (size_t i = stub->point_count; i-- > 0;) {
        const stop_point *each = &stub->points[i];

        if (each->kind == point.kind && each->address == point.address && each->size == point.size)
            remove_point(stub, i);
    }
    fputs(!is_set || add_point(stub, point, request) ? "OK" : "E01", reply);
}

void remove_points(gdb_stub *stub, uint64_t start, uint64_t size)
{
    for (size_t i = stub->point_count; i-- > 0;) {
        if (stub->points[i].address - start <= size)
            remove_point(stub, i);
    }
}

static const stop_point *point_at(const gdb_stub *stub, uint64_t address, bool watches)
{
    for (size_t i = 0; i < stub->point_count; i++) {
        if (stub->points[i].address == address && is_watch(&stub->points[i]) == watches)
            return &stub->points[i];
    }
    return NULL;
}

const stop_point *breakpoint_at(const gdb_stub *stub, uint64_t address)
{
    return point_at(stub, address, false);
}

const stop_point *watchpoint_at(const gdb_stub *stub, uint64_t address)
{
    return point_at(stub, address, true);
}

const stop_point *breakpoint_hit(const gdb_stub *stub, ptx_run_thread thread)
{
    const ptx_run_call call = innermost_call(stub, thread);
    const stop_point *found = breakpoint_at(stub, call.address);

    /* No thread ever stands in a prologue, but `break *f` asks for that. */
    if (!found && call.address == call.start + INSTRUCTION_SIZE)
        found = breakpoint_at(stub, call.start);
    return found && any_condition_holds(stub, thread, found->conditions) ? found : NULL;
}

bool is_private_watch(const stop_point *point)
{
    return is_watch(point) &&
           (is_in_record(point->address) ||
            point->address - ptx_run_debug_window(PTX_SPACE_LOCAL) <= UINT32_MAX);
}

/* gdb looks only at the watchpoint that a stop names, so one whose own bytes have changed comes
 * first, and the others wait for the next steps. */
const stop_point *register_watch_hit(gdb_stub *stub)
{
    stop_point *found = NULL;

    for (size_t i = 0; i < stub->point_count; i++) {
        stop_point *point = &stub->points[i];
        const hash contents =
            is_watch(point) && is_in_record(point->address) ? hash_record(stub, point->address) : 0;

        /* For the end of the call, gdb has a breakpoint. */
        if (contents != 0 && contents != point->contents &&
            (!found || watched_value(stub, point) != point->value))
            found = point;
    }
    if (found)
        note_contents(stub, found);
    return found;
}
