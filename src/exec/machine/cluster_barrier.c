#include "exec/machine/cluster_barrier.h"

#include <inttypes.h>

#include "exec/machine/observer.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"

/* Every exit asks, and x86-64's baseline has no instruction for it. */
static uint32_t count_of(exec_lanes lanes)
{
    if (lanes == 0 || lanes == EXEC_ALL_LANES)
        return lanes ? EXEC_LANES : 0;
    return (uint32_t)__builtin_popcount(lanes);
}

static void explain(buffer *text, const exec_warp *warp, const exec_strand *strand)
{
    const exec_cluster *cluster = warp->block->cluster;

    buffer_format(text,
                  "the cluster's barrier, which %" PRIu32 " of %" PRIu32 " threads have reached",
                  cluster->arrivals, cluster->live_threads);
    if (strand->lanes & ~warp->at_cluster_barrier)
        buffer_string(text, "; no 'barrier.cluster.arrive' came before this wait");
}

static const exec_wait for_cluster = {.explain = explain};

static void pass(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    warp->past_cluster_barrier &= ~lanes;
    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_CLUSTER_RESUME, .op = op, .lanes = lanes});
}

static void release_warp(exec_warp *warp)
{
    exec_lanes waiting = 0;

    warp->past_cluster_barrier = warp->at_cluster_barrier;
    warp->at_cluster_barrier = 0;
    FOR_EACH_STRAND(strand, warp) {
        if (strand->wait == &for_cluster) {
            pass(warp, strand->op, strand->lanes);
            waiting |= strand->lanes;
        }
    }
    exec_wake(warp, waiting);
}

static void release_if_complete(exec_warp *warp)
{
    exec_cluster *cluster = warp->block->cluster;

    if (cluster->arrivals == 0 || cluster->arrivals < cluster->live_threads)
        return;
    cluster->arrivals = 0;
    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_CLUSTER_RELEASE});
    for (uint32_t rank = 0; rank < warp->launch->cluster_size; rank++) {
        for (uint32_t index = 0; index < warp->launch->warps; index++)
            release_warp(&cluster->blocks[rank].warps[index]);
    }
}

void exec_arrive_at_cluster(exec_warp *warp, exec_lanes lanes)
{
    const exec_lanes again = lanes & warp->at_cluster_barrier;

    if (again && exec_is_checked(warp->launch, PTX_RUN_SYNC))
        exec_fault(warp, exec_first_lane(again), PTX_RUN_SYNC,
                   "the thread arrives at the cluster's barrier again before that is complete");
    warp->at_cluster_barrier |= lanes;
    warp->past_cluster_barrier &= ~lanes;
    warp->block->cluster->arrivals += count_of(lanes & ~again);
    exec_notify_sync(warp,
                     (exec_sync){.kind = EXEC_SYNC_CLUSTER_ARRIVE, .op = warp->op, .lanes = lanes});
    release_if_complete(warp);
}

void exec_wait_for_cluster(exec_warp *warp, exec_lanes lanes)
{
    const exec_lanes passing = lanes & warp->past_cluster_barrier;

    if (passing)
        pass(warp, warp->op, passing);
    if (passing != lanes)
        exec_block_lanes(warp, lanes & ~passing, &for_cluster, 0);
}

void exec_leave_cluster(exec_warp *warp, exec_lanes lanes)
{
    exec_cluster *cluster = warp->block->cluster;

    cluster->live_threads -= count_of(lanes);
    cluster->arrivals -= count_of(lanes & warp->at_cluster_barrier);
    warp->at_cluster_barrier &= ~lanes;
    release_if_complete(warp);
}
