#include "exec/checks/race/race.h"

#include "exec/checks/race/accesses.h"
#include "exec/checks/race/async.h"
#include "exec/checks/race/patterns.h"
#include "exec/checks/race/plan.h"
#include "exec/checks/race/shadow.h"
#include "exec/checks/race/threads.h"
#include "exec/machine/barrier.h"

static bool begin_launch(exec_launch *launch)
{
    if (!exec_checks(launch->device, PTX_RUN_RACE))
        return false;
    if (launch->program->op_count > 1U << RACE_OP_BITS) {
        exec_set_error(launch->device,
                       "the kernel is past the limit of about %u million instructions for the "
                       "check 'race'; leave that check out",
                       (1U << RACE_OP_BITS) / 1000000);
        arena_fail(launch->memory, PTX_ERROR_LIMIT);
    }
    launch->observed[EXEC_RACE_CHECK] = race_plan(launch);
    return true;
}

/* Global memory starts afresh after a pause, in which the host or another launch may have passed
 * word from one thread to another. */
static void begin_stretch(exec_worker *worker)
{
    const race_launch *plan = worker->launch->observed[EXEC_RACE_CHECK];
    race_worker *it = worker->observed[EXEC_RACE_CHECK];

    if (it)
        it->global_histories = (race_histories){worker->stretch_memory, plan->cluster_warps, {0}};
}

static race_worker *worker_state(exec_worker *worker)
{
    const race_launch *plan = worker->launch->observed[EXEC_RACE_CHECK];
    race_worker *it = worker->observed[EXEC_RACE_CHECK];

    if (!it) {
        it = worker->observed[EXEC_RACE_CHECK] = ARENA_NEW(worker->memory, race_worker);
        it->views = race_views_new(worker->memory, plan->agents, worker->launch->cluster_count);
        it->shared_histories = (race_histories){worker->memory, plan->cluster_warps, {0}};
        begin_stretch(worker);
    }
    return it;
}

static void equip_block(exec_block *block)
{
    exec_worker *worker = block->cluster->worker;
    const exec_launch *launch = worker->launch;
    race_launch *plan = launch->observed[EXEC_RACE_CHECK];
    race_block *it = block->observed[EXEC_RACE_CHECK] = ARENA_NEW(worker->memory, race_block);

    it->lines = ARENA_ARRAY(worker->memory, race_line, launch->shared_end / RACE_LINE + 1);
    for (uint32_t i = 0; i < launch->warps; i++) {
        race_warp *warp = block->warps[i].observed[EXEC_RACE_CHECK] =
            ARENA_NEW(worker->memory, race_warp);

        *warp = (race_warp){.launch = plan,
                            .worker = worker_state(worker),
                            .cluster = block->cluster->observed[EXEC_RACE_CHECK],
                            .agent = block->rank * launch->warps + i,
                            .absent = ~block->warps[i].live,
                            .time = 1,
                            .fences =
                                plan->has_patterns ? ARENA_NEW(worker->memory, race_fences) : NULL};
    }
}

static void begin_cluster(exec_cluster *cluster)
{
    const exec_launch *launch = cluster->worker->launch;
    const race_launch *plan = launch->observed[EXEC_RACE_CHECK];
    race_cluster *it = cluster->observed[EXEC_RACE_CHECK];

    if (!it) {
        it = cluster->observed[EXEC_RACE_CHECK] = ARENA_NEW(cluster->worker->memory, race_cluster);
        for (uint32_t rank = 0; rank < launch->cluster_size; rank++)
            equip_block(&cluster->blocks[rank]);
    }
    it->number = (uint32_t)(cluster->number % (UINT32_MAX / plan->cluster_warps));
    it->first_warp = it->number * plan->cluster_warps;
}

static void end_block(race_views *views, const exec_block *block)
{
    race_block *it = race_of_block(block);

    race_clear_shared(it);
    for (unsigned i = 0; i < EXEC_BARRIERS; i++) {
        if (it->arrived[i].near)
            race_forget(views, &it->arrived[i]);
    }
    race_forget(views, &it->released);
    race_forget(views, &it->exited);
    it->passed = 0;
    for (uint32_t i = 0; i < block->cluster->worker->launch->warps; i++) {
        race_warp *warp = race_of_warp(&block->warps[i]);

        warp->time = 1;
        warp->met = warp->copiers = 0;
        if (warp->launch->places[RACE_COPIES])
            memset(warp->copied, 0, sizeof warp->copied);
        if (warp->fences)
            race_clear_fences(warp);
    }
}

static void end_cluster(exec_cluster *cluster)
{
    race_views *views = &worker_state(cluster->worker)->views;
    race_cluster *it = cluster->observed[EXEC_RACE_CHECK];

    for (uint32_t rank = 0; rank < cluster->worker->launch->cluster_size; rank++)
        end_block(views, &cluster->blocks[rank]);
    race_clear_mailboxes(views, &it->mailboxes);
    race_clear_mbarriers(views, it);
    race_clear_barrier(views, &it->barrier);
}

static void check_access(exec_warp *warp, const exec_touch *touch)
{
    const race_warp *self = race_of_warp(warp);
    const race_op *op = &self->launch->ops[touch->op->number];

    if (touch->place.frame || touch->place.region->is_read_only || op->is_ignored)
        return;
    race_touch(warp, touch);
    if (self->fences && op->scope && !op->has_mbarrier)
        race_communicate(warp, touch);
}

static void arrive(exec_warp *warp, const exec_sync *sync)
{
    race_block *block = race_of_block(warp->block);

    race_publish(race_of_warp(warp), &block->arrived[sync->barrier], sync->lanes);
    if (sync->op->mode == EXEC_BARRIER_ARRIVE)
        block->passed |= 1U << sync->barrier;
}

/* A barrier of the whole block counts threads that have exited as arrived. */
static void release(exec_warp *warp, uint32_t barrier)
{
    const race_warp *self = race_of_warp(warp);
    race_views *views = &self->worker->views;
    race_block *block = race_of_block(warp->block);
    const bool is_whole = warp->block->barriers[barrier].expected == 0;

    race_forget(views, &block->released);
    block->released = block->arrived[barrier];
    block->arrived[barrier] = (race_view){0};
    if (is_whole)
        race_join(views, &block->released, block->exited);
    if (is_whole && self->launch->has_plain_blocks && !(block->passed >> barrier & 1))
        race_clear_shared(block);
    block->passed &= ~(1U << barrier);
}

static void release_cluster(const exec_warp *warp)
{
    const race_warp *self = race_of_warp(warp);
    race_barrier *barrier = &self->cluster->barrier;

    for (uint32_t rank = 0; rank < warp->launch->cluster_size; rank++)
        race_join(&self->worker->views, &barrier->arrived,
                  race_of_block(&warp->block->cluster->blocks[rank])->exited);
    race_join(&self->worker->views, &barrier->completed, barrier->arrived);
}

static void leave(exec_warp *warp, exec_lanes lanes)
{
    race_warp *self = race_of_warp(warp);
    const bool has_peers = warp->launch->cluster_size > 1;

    if (self->launch->has_barriers || has_peers)
        race_publish(self, &race_of_block(warp->block)->exited, lanes);
    if (has_peers && lanes == warp->live && warp->block->live_warps == 1)
        race_compare_exit(warp);
    race_forget_lanes(&self->worker->views, &self->known, lanes);
}

static void synchronize(exec_warp *warp, const exec_sync *sync)
{
    race_warp *self = race_of_warp(warp);

    switch (sync->kind) {
    case EXEC_SYNC_MEET:
        race_meet(self, sync->lanes, sync->members);
        break;
    case EXEC_SYNC_ARRIVE:
        arrive(warp, sync);
        break;
    case EXEC_SYNC_RELEASE:
        release(warp, sync->barrier);
        break;
    case EXEC_SYNC_RESUME:
        race_acquire(self, sync->lanes, race_of_block(warp->block)->released);
        break;
    case EXEC_SYNC_CLUSTER_ARRIVE:
        race_release_by(self, sync->op, sync->lanes, &self->cluster->barrier.arrived);
        break;
    case EXEC_SYNC_CLUSTER_RELEASE:
        release_cluster(warp);
        break;
    case EXEC_SYNC_CLUSTER_RESUME:
        race_acquire(self, sync->lanes, self->cluster->barrier.completed);
        break;
    case EXEC_SYNC_FENCE:
        race_fence(warp, sync->op, sync->lanes);
        break;
    case EXEC_SYNC_EXIT:
        leave(warp, sync->lanes);
        break;
    default:
        break;
    }
}

const exec_observer exec_race_check = {
    .on_launch = begin_launch,
    .on_resume = begin_stretch,
    .on_cluster = begin_cluster,
    .on_cluster_end = end_cluster,
    .on_access = check_access,
    .on_synchronize = synchronize,
    .on_async = race_follow_async,
    .on_mbarrier = race_follow_mbarrier,
};
