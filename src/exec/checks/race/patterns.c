#include "exec/checks/race/patterns.h"

#include "exec/checks/race/threads.h"

/* Lanes of a warp that touch one address. */
typedef struct exchange {
    exec_warp *warp;
    race_warp *self;
    const race_op *op;
    const uint8_t *bytes;
    exec_lanes lanes;
} exchange;

static race_level level_of(isa_memory_scope scope)
{
    if (scope >= ISA_SCOPE_gpu)
        return RACE_IN_DEVICE;
    return scope == ISA_SCOPE_cluster ? RACE_IN_CLUSTER : RACE_IN_BLOCK;
}

/* Whether a level takes in threads that the one below does not. */
static bool is_distinct(const exec_launch *launch, race_level level)
{
    if (level == RACE_IN_BLOCK)
        return true;
    return level == RACE_IN_CLUSTER ? launch->cluster_size > 1 : launch->cluster_count > 1;
}

/* A location has one for each block, one for each cluster and one for the device. NULL if it is not
 * there and not `wanted`. */
static struct race_mailbox *mailbox_at(const exchange *it, race_level level, bool wanted)
{
    arena *memory = it->warp->worker->memory;
    race_mailboxes *boxes =
        level == RACE_IN_DEVICE ? &it->self->worker->mailboxes : &it->self->cluster->mailboxes;
    const uint64_t key = (uint64_t)(uintptr_t)it->bytes << 8 |
                         (level == RACE_IN_BLOCK ? 1 + it->warp->block->rank : 0);
    const uint32_t number = map_get(&boxes->numbers, key);

    if (number)
        return &boxes->all.items[number - 1];
    if (!wanted)
        return NULL;
    VECTOR_PUSH(memory, &boxes->all, (struct race_mailbox){0});
    *map_slot(memory, &boxes->numbers, key) = (uint32_t)boxes->all.count;
    return &VECTOR_LAST(&boxes->all);
}

void race_clear_mailboxes(race_views *views, race_mailboxes *mailboxes)
{
    while (mailboxes->all.count > 0)
        race_forget(views, &VECTOR_POP(&mailboxes->all).view);
    map_clear(&mailboxes->numbers);
}

/* Adds to `view` what `lanes` knew and had done at their latest fences. */
static void publish_fenced(race_warp *self, race_view *view, exec_lanes lanes, race_level level)
{
    race_collect(&self->worker->views, view, &self->fences->released[level], lanes);
    race_publish_times(self, view, RACE_THREADS, lanes, self->fences->released_at[level]);
}

static void send(const exchange *it, race_level level)
{
    race_views *views = &it->self->worker->views;
    race_view view = {0};

    if (it->op->releases)
        race_publish(it->self, &view, it->lanes);
    else
        publish_fenced(it->self, &view, it->lanes, level);
    if (!view.near)
        return;

    struct race_mailbox *box = mailbox_at(it, level, true);

    box->warp = race_grid_warp(it->self);
    box->lanes = it->lanes;
    if (level == RACE_IN_DEVICE)
        race_export(views, &box->view, view, it->self->cluster->number);
    else
        race_join(views, &box->view, view);
    race_forget(views, &view);
}

static void receive(const exchange *it, race_level level)
{
    race_warp *self = it->self;
    race_views *views = &self->worker->views;
    const struct race_mailbox *box = mailbox_at(it, level, false);

    if (box)
        race_teach(views, it->op->acquires ? &self->known : &self->fences->observed[level],
                   it->lanes,
                   level == RACE_IN_DEVICE ? race_imported(views, box->view, self->cluster->number)
                                           : box->view);
}

/* An atomic update continues what was released before. A store does so only for the same thread. */
static void overwrite(const exchange *it, race_level level)
{
    struct race_mailbox *box = mailbox_at(it, level, false);

    if (box && (box->warp != race_grid_warp(it->self) || !(box->lanes & it->lanes)))
        race_forget(&it->self->worker->views, &box->view);
}

void race_communicate(exec_warp *warp, const exec_touch *touch)
{
    race_warp *self = race_of_warp(warp);
    exchange it = {.warp = warp, .self = self, .op = &self->launch->ops[touch->op->number]};
    const race_level widest = (race_level)exec_min(
        level_of(it.op->scope), touch->place.block ? RACE_IN_CLUSTER : RACE_IN_DEVICE);

    for (exec_lanes left = touch->lanes; left; left &= ~it.lanes) {
        const uint64_t offset = touch->offsets[exec_first_lane(left)];

        it.bytes = touch->place.bytes + offset;
        it.lanes = 0;
        FOR_EACH_LANE(lane, left)
            it.lanes |= touch->offsets[lane] == offset ? exec_lane_bit(lane) : 0;
        for (race_level level = RACE_IN_BLOCK; level <= widest; level++) {
            if (!is_distinct(warp->launch, level))
                continue;
            if (touch->direction == EXEC_WRITE)
                overwrite(&it, level);
            if (touch->direction & EXEC_WRITE)
                send(&it, level);
            if ((touch->direction & EXEC_READ) && it.op->observes)
                receive(&it, level);
        }
    }
}

static void copy_lanes(race_views *views, race_lane_views *to, const race_lane_views *from,
                       exec_lanes lanes)
{
    FOR_EACH_GROUP(group, from) {
        if (group->lanes & lanes)
            race_teach(views, to, group->lanes & lanes, group->view);
    }
}

static void fence_threads(race_warp *self, const race_op *op, exec_lanes lanes)
{
    race_views *views = &self->worker->views;
    race_fences *fences = self->fences;
    const race_level widest = level_of(op->scope);

    for (race_level level = RACE_IN_BLOCK; op->acquires && level <= widest; level++) {
        copy_lanes(views, &self->known, &fences->observed[level], lanes);
        race_forget_lanes(views, &fences->observed[level], lanes);
    }
    if (!op->releases)
        return;
    race_spell_out(self, lanes);
    for (race_level level = RACE_IN_BLOCK; level <= widest; level++) {
        race_forget_lanes(views, &fences->released[level], lanes);
        copy_lanes(views, &fences->released[level], &self->known, lanes);
        FOR_EACH_LANE(lane, lanes)
            fences->released_at[level][lane] = self->time;
    }
    race_tick(self);
}

static void fence_async_proxy(race_warp *self, race_channel channel, exec_lanes lanes)
{
    const race_launch *launch = self->launch;
    const uint32_t first = race_agent(launch, channel, 0);
    race_clocks *clocks = &self->worker->views.clocks;

    if (!launch->places[channel])
        return;
    race_spell_out(self, lanes);
    FOR_EACH_GROUP(group, &self->known) {
        if (!(group->lanes & lanes))
            continue;
        race_mirror(clocks, &group->view.near, 0, first, launch->cluster_warps);
        race_learn(clocks, &group->view.near, first + self->agent, group->lanes, self->time);
    }
    race_tick(self);
}

void race_fence(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    race_warp *self = race_of_warp(warp);
    const isa_spelling *spelling = exec_spelling(op);

    if (spelling->fenced_proxy == ISA_PROXY_async) {
        if (spelling->fenced_space != ISA_SPACE_GLOBAL)
            fence_async_proxy(self, RACE_FENCED_SHARED, lanes);
        if (spelling->fenced_space != ISA_SPACE_SHARED)
            fence_async_proxy(self, RACE_FENCED_GLOBAL, lanes);
    } else if (!spelling->fenced_proxy && self->fences) {
        fence_threads(self, &self->launch->ops[op->number], lanes);
    }
}

/* Scopes are left out: real kernels arrive on a peer's mbarrier with the default of `.cta`. */
void race_release_by(race_warp *self, const exec_op *op, exec_lanes lanes, race_view *view)
{
    if (exec_spelling(op)->ordering != ISA_ORDERING_relaxed)
        race_publish(self, view, lanes);
    else if (self->fences)
        publish_fenced(self, view, lanes, RACE_IN_BLOCK);
}

void race_acquire_by(race_warp *self, const exec_op *op, exec_lanes lanes, race_view view)
{
    if (exec_spelling(op)->ordering != ISA_ORDERING_relaxed)
        race_acquire(self, lanes, view);
    else if (self->fences)
        race_teach(&self->worker->views, &self->fences->observed[RACE_IN_BLOCK], lanes, view);
}

void race_clear_fences(race_warp *self)
{
    race_fences *fences = self->fences;

    for (race_level level = RACE_IN_BLOCK; level < RACE_LEVELS; level++) {
        race_forget_lanes(&self->worker->views, &fences->released[level], EXEC_ALL_LANES);
        race_forget_lanes(&self->worker->views, &fences->observed[level], EXEC_ALL_LANES);
    }
    memset(fences->released_at, 0, sizeof fences->released_at);
}
