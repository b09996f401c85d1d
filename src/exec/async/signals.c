#include "exec/async/signals.h"

#include "exec/async/groups.h"
#include "exec/async/mbarrier.h"
#include "exec/machine/strands.h"

enum {
    /* A busy warp may be waiting for those that wait, in a way that nothing has shown yet. */
    BUSY_ROUNDS = 64
};

void exec_issue_with_signal(exec_async *async)
{
    exec_warp *warp = async->warp;

    VECTOR_PUSH(warp->worker->memory, &warp->block->cluster->signalling, async);
    exec_notify_async(
        warp, (exec_async_event){.kind = EXEC_ASYNC_ISSUE, .async = async, .lanes = async->lanes});
}

void exec_want_signals(exec_cluster *cluster, exec_spot mbarrier)
{
    for (size_t i = 0; i < cluster->signalling.count; i++) {
        exec_async *async = cluster->signalling.items[i];

        async->is_wanted |= exec_is_same_spot(async->mbarrier, mbarrier);
    }
}

static bool is_arrival(const exec_async *async)
{
    return exec_spelling(async->op)->operation == ISA_OPERATION_mbarrier_arrive;
}

static void perform_for(exec_async *async, exec_lanes lanes, exec_spot mbarrier)
{
    exec_perform(async, lanes);
    exec_notify_async(async->warp, (exec_async_event){EXEC_ASYNC_SIGNAL, async, lanes, mbarrier});
}

static void complete(exec_async *async)
{
    const exec_spot mbarrier = async->mbarrier;

    for (size_t i = 0; i < async->followed.count; i++) {
        exec_async *copy = async->followed.items[i];

        perform_for(copy, copy->lanes & async->lanes, mbarrier);
        exec_release_async(copy);
    }
    perform_for(async, async->lanes, mbarrier);
    for (int left = __builtin_popcount(async->lanes); left > 0; left--) {
        exec_mbarrier state = exec_read_mbarrier(mbarrier);

        state.pending -= is_arrival(async);
        state.bytes -= (int32_t)async->counted_bytes;
        exec_update_mbarrier(async->warp, async->op, mbarrier, state);
    }
    exec_progress(async->warp);
    exec_release_async(async);
}

/* Bytes cannot end a phase for which arrivals are due. */
static bool holds_up_phase(const exec_async *async)
{
    return is_arrival(async) || exec_read_mbarrier(async->mbarrier).pending == 0;
}

static bool complete_signals(exec_cluster *cluster, bool takes_all, const exec_spot *only)
{
    exec_asyncs *list = &cluster->signalling;
    const size_t count = list->count;

    list->count = 0;
    for (size_t i = 0; i < count; i++) {
        exec_async *async = list->items[i];
        const bool is_wanted = only ? exec_is_same_spot(async->mbarrier, *only) : async->is_wanted;

        if (takes_all || (is_wanted && holds_up_phase(async)))
            complete(async);
        else
            list->items[list->count++] = async;
    }
    return list->count < count;
}

void exec_force_signals(exec_cluster *cluster, exec_spot mbarrier)
{
    complete_signals(cluster, false, &mbarrier);
}

static void for_each_warp(exec_cluster *cluster, void (*visit)(exec_warp *warp))
{
    const exec_launch *launch = cluster->worker->launch;

    for (uint32_t rank = 0; rank < launch->cluster_size; rank++) {
        for (uint32_t index = 0; index < launch->warps; index++)
            visit(&cluster->blocks[rank].warps[index]);
    }
}

bool exec_advance_asyncs(exec_cluster *cluster, exec_pace pace)
{
    if (pace == EXEC_PACE_BUSY && ++cluster->busy_rounds < BUSY_ROUNDS)
        return false;
    cluster->busy_rounds = 0;
    if (complete_signals(cluster, false, NULL))
        return true;
    if (pace != EXEC_PACE_STUCK)
        return false;

    /* A thread may be spinning on the data itself. */
    for_each_warp(cluster, exec_perform_groups);
    return complete_signals(cluster, true, NULL);
}

void exec_end_asyncs(exec_cluster *cluster)
{
    if (cluster->async_count == 0)
        return;
    complete_signals(cluster, true, NULL);
    for_each_warp(cluster, exec_end_groups);
    cluster->async_count = cluster->busy_rounds = 0;
}
