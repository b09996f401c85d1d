#include "exec/checks/race/conflicts.h"

#include "exec/checks/once.h"
#include "exec/checks/race/report.h"

enum {
    MAX_STORE_BYTES = 32
};

/* What a lane of a store writes. A sink leaves its element as it is. */
static void stored_bytes(const race_access *access, unsigned lane, uint8_t *bytes)
{
    const exec_touch *store = access->store;
    const exec_operand *values = &store->op->operands[1];
    const size_t size = store->bytes / values->count;

    for (uint32_t i = 0; i < values->count; i++) {
        const uint64_t value = exec_get(access->warp, values, i, lane);

        memcpy(bytes + i * size,
               exec_is_sink(values, i) ? store->place.bytes + store->offsets[lane] + i * size
                                       : (const uint8_t *)&value,
               size);
    }
}

void race_store_early(const race_access *access)
{
    const exec_touch *store = access->store;
    uint8_t bytes[MAX_STORE_BYTES];

    FOR_EACH_LANE(lane, access->record.lanes) {
        stored_bytes(access, lane, bytes);
        memcpy(store->place.bytes + store->offsets[lane], bytes, store->bytes);
    }
}

/* Of the bytes that both lanes touch, in the line. */
typedef struct overlap {
    unsigned start, end;
} overlap;

static overlap overlap_of(const race_pair *pair)
{
    const unsigned later = race_start_of(pair->later, pair->later_lane);
    const unsigned earlier = race_start_of(pair->earlier, pair->earlier_lane);

    return (overlap){(unsigned)exec_max(later, earlier),
                     (unsigned)exec_min(later + pair->later->size, earlier + pair->earlier->size)};
}

static uint64_t offset_at(const race_access *access, unsigned byte)
{
    return access->line * RACE_LINE + byte - race_origin(access);
}

/* Two stores of one value give the same result in either order, and compilers count on that. */
static bool stores_same_value(const race_access *access, const race_pair *pair)
{
    const exec_touch *store = access->store;
    const race_op *ops = race_of_warp(access->warp)->launch->ops;
    const race_record *earlier = pair->earlier;
    const overlap both = overlap_of(pair);
    const uint64_t offset = offset_at(access, both.start);
    uint8_t mine[MAX_STORE_BYTES], theirs[MAX_STORE_BYTES];

    if (!store || earlier->direction != EXEC_WRITE || earlier->channel != RACE_THREADS ||
        ops[earlier->op].replaces_load || ops[pair->later->op].replaces_load)
        return false;

    const uint64_t own_offset = store->offsets[pair->later_lane];
    const uint8_t *other = store->place.bytes + offset;

    /* Memory does not yet have what other lanes of this very store write. */
    if (earlier->warp == pair->later->warp && earlier->op == pair->later->op &&
        (store->lanes & exec_lane_bit(pair->earlier_lane)) &&
        store->offsets[pair->earlier_lane] == own_offset) {
        stored_bytes(access, pair->earlier_lane, theirs);
        other = theirs + (offset - own_offset);
    }
    stored_bytes(access, pair->later_lane, mine);
    return memcmp(mine + (offset - own_offset), other, both.end - both.start) == 0;
}

/* The lanes of `earlier` that a view knows through a channel. */
static exec_lanes known_in(const race_warp *self, race_view view, const race_record *earlier,
                           uint32_t channel)
{
    const race_launch *launch = self->launch;
    const uint32_t near = earlier->warp - self->cluster->first_warp;

    if (near < launch->cluster_warps)
        return race_known_lanes(view.near, race_agent(launch, channel, near), earlier->time);
    if (!view.far)
        return 0;
    return race_known_lanes(
        race_clock_of(&self->worker->views, view, earlier->warp / launch->cluster_warps),
        race_agent(launch, channel, earlier->warp % launch->cluster_warps), earlier->time);
}

static bool is_own(const race_warp *self, const race_record *record)
{
    return record->warp == race_grid_warp(self) && record->channel == RACE_THREADS;
}

/* The lane's bit, if what it did in `earlier` is over for itself. */
static exec_lanes own_lane(const race_warp *self, const race_record *earlier, unsigned lane)
{
    const bool is_over = earlier->channel == RACE_THREADS ||
                         (earlier->channel == RACE_COPIES && earlier->time <= self->copied[lane]);

    return is_over && earlier->warp == race_grid_warp(self) ? exec_lane_bit(lane) : 0;
}

/* The lanes of `earlier` that are before any thread with that view, apart from the thread itself.
 */
static exec_lanes ordered_lanes(const race_warp *self, race_view view, const race_record *earlier)
{
    if (is_own(self, earlier) && earlier->time <= self->met)
        return EXEC_ALL_LANES;
    return known_in(self, view, earlier, earlier->channel);
}

/* The lanes whose generic write the async proxy may not see. A read needs no such fence before an
 * asynchronous write, and a fence is followed only within its cluster. Nor does an mbarrier, which
 * both proxies use: Triton copies over ones that it has initialized and never needed. */
static exec_lanes unfenced_lanes(const race_access *access, race_view view,
                                 const race_record *earlier)
{
    const race_warp *self = race_of_warp(access->warp);

    if (!access->is_in_async_proxy || earlier->channel != RACE_THREADS ||
        !(earlier->direction & EXEC_WRITE) || self->launch->ops[earlier->op].has_mbarrier ||
        earlier->warp - self->cluster->first_warp >= self->launch->cluster_warps)
        return 0;
    return earlier->lanes &
           ~known_in(self, view, earlier, access->owner ? RACE_FENCED_SHARED : RACE_FENCED_GLOBAL);
}

/* PTX ISA, "Causality Order": a strong write is also before whatever follows a read that observed
 * it. Returns the lanes of `earlier` for which `lane` knows of such a read. */
static exec_lanes observed_lanes(const race_access *access, const race_list *list,
                                 const race_record *earlier, race_view view, unsigned lane)
{
    const race_warp *self = race_of_warp(access->warp);
    const unsigned start = race_start_of(&access->record, lane);
    exec_lanes observed = 0;

    if (earlier->reach == RACE_WEAK || !(earlier->direction & EXEC_WRITE))
        return 0;
    for (const race_record *read = earlier; read < list->records + list->count; read++) {
        if (!(read->direction & EXEC_READ) || !self->launch->ops[read->op].observes)
            continue;

        const exec_lanes known =
            race_lanes_at(read, (unsigned)exec_max(start, earlier->start),
                          (unsigned)exec_min(start + access->record.size, earlier->end)) &
            (ordered_lanes(self, view, read) | own_lane(self, read, lane));

        if (known && read != earlier)
            return EXEC_ALL_LANES;
        /* The lanes of one atomic take their turns in order. */
        observed |= known ? EXEC_ALL_LANES >> __builtin_clz(known) : 0;
    }
    return observed;
}

static void report(const race_access *access, race_pair *pair)
{
    race_warp *self = race_of_warp(access->warp);

    if (!exec_is_new_pair(access->warp, &self->worker->reported, access->warp->op,
                          self->launch->ops[pair->earlier->op].op))
        return;
    pair->region = access->region;
    pair->offset = offset_at(access, overlap_of(pair).start);
    race_report(access->warp, pair);
}

/* For those of the access's lanes that have one view. */
static void compare_with_view(const race_access *access, const race_list *list,
                              const race_record *earlier, exec_lanes lanes, race_view view)
{
    const race_warp *self = race_of_warp(access->warp);
    const race_record *later = &access->record;
    const exec_lanes unordered = earlier->lanes & ~ordered_lanes(self, view, earlier);
    const exec_lanes unfenced = unfenced_lanes(access, view, earlier);

    FOR_EACH_LANE(lane, unordered | unfenced ? lanes : 0) {
        const unsigned start = race_start_of(later, lane);
        const exec_lanes there = race_lanes_at(earlier, start, start + later->size);
        exec_lanes rivals = there & unordered & ~own_lane(self, earlier, lane);

        if (rivals)
            rivals &= ~observed_lanes(access, list, earlier, view, lane);
        FOR_EACH_LANE(rival, rivals ? rivals : there & unfenced) {
            race_pair pair = {later, earlier, lane, rival, .lacks_proxy_fence = !rivals};

            if (!stores_same_value(access, &pair)) {
                report(access, &pair);
                return;
            }
        }
    }
}

static bool are_morally_strong(const race_access *access, const race_record *earlier)
{
    const race_warp *self = race_of_warp(access->warp);
    const uint32_t near = earlier->warp - self->cluster->first_warp;

    switch (exec_min(earlier->reach, access->record.reach)) {
    case RACE_WEAK:
        return false;
    case RACE_BLOCK:
        return near / access->warp->launch->warps == access->warp->block->rank;
    case RACE_CLUSTER:
        return near < self->launch->cluster_warps;
    default:
        return true;
    }
}

/* Whether each byte is touched by the same thread in both. */
static bool is_by_same_threads(const race_access *access, const race_record *earlier)
{
    const race_record *later = &access->record;

    return is_own(race_of_warp(access->warp), earlier) && !access->is_in_async_proxy &&
           earlier->lanes == later->lanes &&
           (!(later->lanes & (later->lanes - 1)) ||
            (later->step != 0 && earlier->step == later->step && earlier->start == later->start));
}

/* Where a tile is smaller than a block, several threads copy the same element. */
static bool is_same_copy(const race_record *later, const race_record *earlier)
{
    return later->channel == RACE_COPIES && earlier->op == later->op &&
           earlier->direction == later->direction;
}

void race_compare(const race_access *access, const race_list *list)
{
    const race_record *later = &access->record;
    const race_lane_views *known = &race_of_warp(access->warp)->known;

    for (const race_record *earlier = list->records; earlier < list->records + list->count;
         earlier++) {
        if (earlier->end <= later->start || earlier->start >= later->end ||
            !((earlier->direction | later->direction) & EXEC_WRITE) ||
            is_by_same_threads(access, earlier) || are_morally_strong(access, earlier) ||
            is_same_copy(later, earlier))
            continue;

        exec_lanes left = later->lanes;

        FOR_EACH_GROUP(group, known) {
            if (group->lanes & left)
                compare_with_view(access, list, earlier, group->lanes & left, group->view);
            left &= ~group->lanes;
        }
        if (left)
            compare_with_view(access, list, earlier, left, (race_view){0});
    }
}

void race_compare_lanes(const race_access *access)
{
    const race_record *record = &access->record;

    FOR_EACH_LANE(lane, record->lanes & (record->lanes - 1)) {
        race_pair pair = {record, record, lane, .earlier_lane = exec_first_lane(record->lanes)};

        if (!stores_same_value(access, &pair)) {
            report(access, &pair);
            return;
        }
    }
}

static void compare_list_with_exit(exec_warp *warp, const race_list *list)
{
    const race_warp *self = race_of_warp(warp);
    const race_view exited = race_of_block(warp->block)->exited;

    for (uint32_t i = 0; i < list->count; i++) {
        const race_record *record = &list->records[i];
        const uint32_t rank = (record->warp - self->cluster->first_warp) / warp->launch->warps;
        const exec_lanes unknown = record->lanes & ~known_in(self, exited, record, record->channel);

        /* An owner that has seen an arrival on its mbarrier need not have acquired it. */
        if (rank != warp->block->rank && unknown &&
            !(record->channel == RACE_THREADS && self->launch->ops[record->op].has_mbarrier))
            race_report_early_exit(warp, record, exec_first_lane(unknown), warp->block->rank);
    }
}

void race_compare_exit(exec_warp *warp)
{
    const race_block *block = race_of_block(warp->block);

    for (size_t i = 0; i < block->used_lines.count; i++) {
        compare_list_with_exit(warp, &block->used_lines.items[i]->reads);
        compare_list_with_exit(warp, &block->used_lines.items[i]->others);
    }
}
