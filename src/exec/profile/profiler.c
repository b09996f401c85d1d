#include "exec/profile/profiler.h"

#include "exec/machine/strands.h"
#include "exec/profile/session.h"
#include "exec/profile/tallies.h"
#include "exec/profile/traffic.h"

typedef struct profiler {
    call_chains chains;
    bool counts_traffic;

    /* Of the op that is running. */
    tally *current; /* NULL if it is no instruction of the program */
    exec_lanes active;
    traffic access;
} profiler;

/* Lanes that wait at an op either go on after it or run it again, which must not count again. */
typedef struct waiters {
    exec_lanes lanes;
    const exec_op *ops[EXEC_LANES];
} waiters;

static profiler *profiler_of(const exec_launch *launch)
{
    return launch->observed[EXEC_PROFILER];
}

static bool start(exec_launch *launch)
{
    const ptx_run_profile *profile = launch->device->profile;

    if (!profile || !profile->open)
        return false;

    profiler *it = launch->observed[EXEC_PROFILER] = ARENA_NEW(launch->memory, profiler);

    for (size_t id = RUN_GLOBAL_ACCESSES; id < RUN_COUNTER_COUNT; id++)
        it->counts_traffic |= profile->is_chosen[INSTRUCTION_COUNTER_COUNT + id];
    /* How often a lock is tried, or who wins a race, would otherwise depend on the host. */
    launch->worker_count = 1;
    return true;
}

static void end(exec_launch *launch)
{
    const ptx_run_profile *profile = launch->device->profile;
    /* The sample may have ended during a pause. */
    const ptx_status status =
        profile && profile->open ? tallies_deliver(launch, &profiler_of(launch)->chains) : PTX_OK;

    if (launch->status == PTX_OK)
        launch->status = status;
}

static void enter(exec_warp *warp, exec_frame *frame, exec_lanes lanes)
{
    call_chain *caller = frame->caller ? frame->caller->observed[EXEC_PROFILER] : NULL;
    call_chain *chain =
        tallies_enter(warp->worker->memory, &profiler_of(warp->launch)->chains, caller, frame);

    frame->observed[EXEC_PROFILER] = chain;
    if (chain->call == frame->call && chain->caller == caller)
        chain->entries += (unsigned)__builtin_popcount(lanes);
}

static exec_lanes take_repeaters(const exec_warp *warp, const exec_op *op)
{
    waiters *waiting = warp->observed[EXEC_PROFILER];
    exec_lanes repeaters = 0;

    if (!waiting)
        return 0;
    FOR_EACH_LANE(lane, waiting->lanes & warp->lanes)
        repeaters |= waiting->ops[lane] == op ? exec_lane_bit(lane) : 0;
    waiting->lanes &= ~warp->lanes;
    return repeaters;
}

static void note_waiters(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    FOR_EACH_STRAND(strand, warp) {
        if (!strand->wait || !strand->wait->is_for_lanes || !(strand->lanes & lanes))
            continue;
        if (!warp->observed[EXEC_PROFILER])
            warp->observed[EXEC_PROFILER] = ARENA_NEW(warp->worker->memory, waiters);

        waiters *waiting = warp->observed[EXEC_PROFILER];

        waiting->lanes |= strand->lanes & lanes;
        FOR_EACH_LANE(lane, strand->lanes & lanes)
            waiting->ops[lane] = op;
    }
}

static void count_op(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    profiler *it = profiler_of(warp->launch);
    const exec_lanes arrivals = warp->lanes & ~take_repeaters(warp, op);

    if (op->is_helper || !op->form)
        return;
    it->current = tally_of(warp->frame->observed[EXEC_PROFILER], op);
    it->active = warp->lanes;
    it->current->executions += (unsigned)__builtin_popcount(lanes & arrivals);
    it->current->values[RUN_WARP_INSTRUCTIONS] += arrivals != 0;
    it->current->values[RUN_ACTIVE_LANES] += (unsigned)__builtin_popcount(arrivals);
}

/* Whether lanes that ran an op together go on at different places. */
static bool have_parted(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    const exec_op *next = !warp->lanes ? NULL : warp->next ? warp->next : op + 1;

    FOR_EACH_STRAND(strand, warp) {
        if (!(strand->lanes & lanes))
            continue;
        if (next && strand->op != next)
            return true;
        next = strand->op;
    }
    return false;
}

static void finish_op(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    profiler *it = profiler_of(warp->launch);
    tally *counted = it->current;

    if (!counted)
        return;
    it->current = NULL;
    traffic_finish(&it->access, counted->values);
    if (warp->lanes == it->active)
        return;
    if (isa_has_effect(exec_spelling(op), ISA_EFFECT_branches))
        counted->values[RUN_DIVERGENT_BRANCHES] += have_parted(warp, op, it->active);
    else
        note_waiters(warp, op, lanes);
}

static void count_touch(exec_warp *warp, const exec_touch *touch)
{
    profiler *it = profiler_of(warp->launch);

    if (it->current && it->counts_traffic)
        traffic_add_touch(warp->worker->memory, &it->access, touch, it->current->values);
}

static void count_async(exec_warp *warp, const exec_async_event *event)
{
    profiler *it = profiler_of(warp->launch);

    if (event->kind == EXEC_ASYNC_ISSUE && it->current && it->counts_traffic)
        traffic_add_async(warp->worker->memory, &it->access, event->async, it->current->values);
}

const exec_observer exec_profiler = {.on_launch = start,
                                     .on_launch_end = end,
                                     .on_call = enter,
                                     .before_op = count_op,
                                     .after_op = finish_op,
                                     .on_access = count_touch,
                                     .on_async = count_async};
