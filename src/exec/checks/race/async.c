#include "exec/checks/race/async.h"

#include "exec/checks/race/accesses.h"
#include "exec/checks/race/patterns.h"
#include "exec/checks/race/threads.h"

static uint32_t mbarrier_number(const exec_warp *warp, exec_spot spot)
{
    arena *memory = warp->worker->memory;
    race_cluster *cluster = race_of_warp(warp)->cluster;
    uint32_t *number =
        map_slot(memory, &cluster->mbarrier_numbers,
                 map_pair(spot.block->rank, spot.region->offset + (uint32_t)spot.offset));

    if (!*number) {
        VECTOR_PUSH(memory, &cluster->mbarriers, (race_barrier){0});
        *number = (uint32_t)cluster->mbarriers.count;
    }
    return *number - 1;
}

static race_barrier *mbarrier_at(const exec_warp *warp, exec_spot spot)
{
    const uint32_t number = mbarrier_number(warp, spot);

    return &race_of_warp(warp)->cluster->mbarriers.items[number];
}

/* Their numbers stay, as the next cluster has the same. */
void race_clear_mbarriers(race_views *views, race_cluster *cluster)
{
    for (size_t i = 0; i < cluster->mbarriers.count; i++)
        race_clear_barrier(views, &cluster->mbarriers.items[i]);
}

void race_follow_mbarrier(exec_warp *warp, const exec_mbarrier_event *event)
{
    race_warp *self = race_of_warp(warp);
    race_barrier *mbarrier = mbarrier_at(warp, event->mbarrier);

    switch (event->kind) {
    case EXEC_MBARRIER_ARRIVE:
        race_release_by(self, event->op, event->lanes, &mbarrier->arrived);
        break;
    case EXEC_MBARRIER_COMPLETE:
        race_join(&self->worker->views, &mbarrier->completed, mbarrier->arrived);
        break;
    case EXEC_MBARRIER_PASS:
        race_acquire_by(self, event->op, event->lanes, mbarrier->completed);
        break;
    default:
        race_clear_barrier(&self->worker->views, mbarrier);
    }
}

static uint32_t channel_of(const exec_async *async, exec_direction direction)
{
    switch (exec_spelling(async->op)->issues) {
    case ISA_COMPLETION_copy_group:
        return RACE_COPIES;
    case ISA_COMPLETION_wgmma_group:
        return RACE_WGMMA;
    case ISA_COMPLETION_mbarrier:
        return RACE_FIRST_MBARRIER + mbarrier_number(async->warp, async->mbarrier) %
                                         (RACE_CHANNELS - RACE_FIRST_MBARRIER);
    default:
        return direction == EXEC_READ ? RACE_BULK_READS : RACE_BULK_WRITES;
    }
}

static uint32_t time_of(const exec_async *async)
{
    return (uint32_t)exec_min(async->number, UINT32_MAX);
}

/* Bytes of one line that an operation's transfers touch. A swizzle brings them out of order. */
typedef struct batch {
    race_access *access;
    race_bytes bytes;
} batch;

/* The first byte from `at` on that is in the set, or with `flip` all ones, that is not. */
static unsigned next_byte(race_bytes bytes, unsigned at, uint64_t flip)
{
    for (; at < RACE_LINE; at = (at | 63) + 1) {
        const uint64_t rest = (bytes.halves[at / 64] ^ flip) >> at % 64;

        if (rest)
            return at + (unsigned)__builtin_ctzll(rest);
    }
    return RACE_LINE;
}

static void flush(batch *it)
{
    race_record *record = &it->access->record;

    for (unsigned at = 0; (at = next_byte(it->bytes, at, 0)) < RACE_LINE; at = record->end) {
        record->start = (uint8_t)at;
        record->end = (uint8_t)next_byte(it->bytes, at, UINT64_MAX);
        record->size = (uint8_t)(record->end - at);
        race_visit(it->access);
    }
    it->bytes = (race_bytes){0};
}

static void add(batch *it, exec_spot spot, uint64_t bytes, exec_lanes lanes)
{
    race_access *access = it->access;
    uint64_t at = (spot.block ? spot.region->offset : 0) + spot.offset;

    for (const uint64_t end = at + bytes; at < end;) {
        const unsigned start = at % RACE_LINE,
                       size = (unsigned)exec_min(end - at, RACE_LINE - start);
        const race_bytes added = race_byte_range(start, start + size);

        if (at / RACE_LINE != access->line || spot.region != access->region ||
            spot.block != access->owner || lanes != access->record.lanes)
            flush(it);
        access->line = at / RACE_LINE;
        access->region = spot.region;
        access->owner = spot.block;
        access->record.lanes = lanes;
        it->bytes.halves[0] |= added.halves[0];
        it->bytes.halves[1] |= added.halves[1];
        at += size;
    }
}

/* No region if the check need not look. */
static exec_spot side_of(const exec_transfer *transfer, exec_direction direction)
{
    const exec_spot spot = direction == EXEC_READ ? transfer->from : transfer->to;

    return spot.region && !spot.region->is_read_only ? spot : (exec_spot){0};
}

static void visit_by_line(race_access *access, const exec_async *async)
{
    batch it = {.access = access};

    for (size_t i = 0; i < async->transfers.count; i++) {
        const exec_transfer *transfer = &async->transfers.items[i];
        const exec_spot spot = side_of(transfer, access->record.direction);

        if (spot.region)
            add(&it, spot, transfer->bytes, exec_lane_bit(transfer->lane));
    }
    flush(&it);
}

/* Lanes that each copy a few bytes share records, as those of a load or a store do. */
static void visit_by_lane(race_access *access, const exec_async *async)
{
    uint64_t offsets[EXEC_LANES];
    exec_touch touch = {.offsets = offsets};

    for (size_t i = 0; i < async->transfers.count; i++) {
        const exec_transfer *transfer = &async->transfers.items[i];
        const exec_spot spot = side_of(transfer, access->record.direction);

        if (!spot.region)
            continue;
        if (spot.region != access->region || spot.block != access->owner ||
            transfer->bytes != touch.bytes || (touch.lanes & exec_lane_bit(transfer->lane))) {
            race_visit_lanes(access, &touch);
            access->region = spot.region;
            access->owner = spot.block;
            touch.bytes = transfer->bytes;
            touch.lanes = 0;
        }
        offsets[transfer->lane] = spot.offset;
        touch.lanes |= exec_lane_bit(transfer->lane);
    }
    race_visit_lanes(access, &touch);
}

static void visit_side(const exec_async *async, exec_direction direction)
{
    const uint32_t channel = channel_of(async, direction);
    race_access access = {.warp = async->warp,
                          .record = {.warp = race_grid_warp(race_of_warp(async->warp)),
                                     .time = time_of(async),
                                     .op = async->op->number & ((1U << RACE_OP_BITS) - 1),
                                     .channel = channel & (RACE_CHANNELS - 1),
                                     .reach = direction == EXEC_UPDATE ? RACE_EVERYONE : RACE_WEAK,
                                     .direction = direction & 3U},
                          .is_in_async_proxy = async->proxy == ISA_PROXY_async};

    (channel == RACE_COPIES ? visit_by_lane : visit_by_line)(&access, async);
}

/* Adds to a view that the operation's accesses in one direction are over. Only copies of the kind
 * `cp.async` complete lane by lane. */
static void complete(const exec_async *async, exec_direction direction, exec_lanes lanes,
                     race_view *view)
{
    const race_warp *issuer = race_of_warp(async->warp);
    const uint32_t channel = channel_of(async, direction);

    /* The first of a bulk copy's lanes has the accesses of all. */
    if (channel != RACE_COPIES)
        lanes |= exec_lane_bit(exec_first_lane(async->lanes));
    race_learn(&issuer->worker->views.clocks, &view->near,
               race_agent(issuer->launch, channel, issuer->agent),
               channel >= RACE_WGMMA ? EXEC_ALL_LANES : lanes, time_of(async));
}

static void await(exec_warp *warp, const exec_async_event *event)
{
    race_warp *self = race_of_warp(warp);

    if (channel_of(event->async, EXEC_READ) == RACE_COPIES) {
        FOR_EACH_LANE(lane, event->lanes)
            self->copied[lane] = (uint32_t)exec_max(self->copied[lane], time_of(event->async));
        self->copiers |= event->lanes;
        return;
    }
    race_separate(&self->worker->views, &self->known, event->lanes);
    FOR_EACH_GROUP(group, &self->known) {
        if (!(group->lanes & event->lanes))
            continue;
        complete(event->async, EXEC_READ, group->lanes, &group->view);
        if (event->kind == EXEC_ASYNC_AWAIT)
            complete(event->async, EXEC_WRITE, group->lanes, &group->view);
    }
}

void race_follow_async(exec_warp *warp, const exec_async_event *event)
{
    const exec_async *async = event->async;

    switch (event->kind) {
    case EXEC_ASYNC_ISSUE:
        visit_side(async, EXEC_READ);
        visit_side(async, async->reduces ? EXEC_UPDATE : EXEC_WRITE);
        break;
    case EXEC_ASYNC_AWAIT_READS:
    case EXEC_ASYNC_AWAIT:
        await(warp, event);
        break;
    case EXEC_ASYNC_SIGNAL:
        complete(async, EXEC_WRITE, event->lanes, &mbarrier_at(warp, event->mbarrier)->arrived);
        break;
    default:
        break;
    }
}
