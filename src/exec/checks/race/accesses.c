#include "exec/checks/race/accesses.h"

#include "exec/checks/race/report.h"
#include "exec/checks/race/shadow.h"
#include "exec/instructions/lanewise.h"

/* The records of a list from which on it is thinned out. Shared memory is small, so it can afford
 * more. */
enum {
    GLOBAL_CROWD = 16,
    SHARED_CROWD = 128
};

enum {
    MAX_POSTPONED = 512
};

static void visit_line(const race_access *access, race_line *line)
{
    race_worker *worker = race_of_warp(access->warp)->worker;
    const race_record *record = &access->record;
    const uint32_t words = race_words_of(record);

    if ((line->others.words & words) && (line->others.has_narrow || record->reach != RACE_EVERYONE))
        race_compare(access, &line->others);
    if ((record->direction & EXEC_WRITE) && (line->reads.words & words))
        race_compare(access, &line->reads);
    if (access->store && record->step == 0 && record->reach == RACE_WEAK)
        race_compare_lanes(access);
    race_remember(access->owner ? &worker->shared_histories : &worker->global_histories, line,
                  record, access->owner ? SHARED_CROWD : GLOBAL_CROWD);
}

void race_visit(const race_access *access)
{
    exec_warp *warp = access->warp;

    if (access->owner) {
        if (access->owner->live_warps == 0)
            race_report_early_exit(warp, &access->record, exec_first_lane(access->record.lanes),
                                   access->owner->rank);
        visit_line(access, race_shared_line(warp, race_of_block(access->owner), access->line));
        return;
    }

    race_page *page = race_page_at(warp, access->region, access->line);
    const bool has_company = warp->launch->worker_count > 1;

    if (has_company)
        race_lock(warp, &page->lock);
    visit_line(access, &page->lines[access->line % RACE_PAGE_LINES]);
    if (!has_company)
        return;
    /* Another worker may compare its own value with this one before the op has stored it. */
    if (access->store && access->record.reach == RACE_WEAK)
        race_store_early(access);
    race_unlock(&page->lock);
}

/* Any bytes of the region, which all the record's lanes touch. */
static void visit_range(race_access *access, uint64_t offset, uint64_t bytes)
{
    race_record *record = &access->record;

    record->step = 0;
    for (uint64_t at = race_origin(access) + offset; bytes > 0;
         at += record->size, bytes -= record->size) {
        access->line = at / RACE_LINE;
        record->start = (uint8_t)(at % RACE_LINE);
        record->size = (uint8_t)exec_min(bytes, RACE_LINE - record->start);
        record->end = (uint8_t)(record->start + record->size);
        race_visit(access);
    }
}

static race_reach reach_of(const exec_warp *warp, const race_op *op, const exec_touch *touch)
{
    const bool is_shared = touch->place.block != NULL;

    /* As for its order, the scope of an access to an mbarrier is left out. */
    if (op->has_mbarrier)
        return touch->direction == EXEC_WRITE || !is_shared ? RACE_WEAK : RACE_EVERYONE;
    switch (op->scope) {
    case ISA_SCOPE_NONE:
        return RACE_WEAK;
    case ISA_SCOPE_cta:
        return is_shared && warp->launch->cluster_size == 1 ? RACE_EVERYONE : RACE_BLOCK;
    case ISA_SCOPE_cluster:
        return is_shared ? RACE_EVERYONE : RACE_CLUSTER;
    default:
        return RACE_EVERYONE;
    }
}

/* Whether all lanes take part, with one step from each to the next. */
static bool is_even(const exec_touch *touch)
{
    const uint64_t *offsets = touch->offsets;

    if (touch->lanes != EXEC_ALL_LANES)
        return false;

    const uint64_t step = offsets[1] - offsets[0];
    uint64_t expected = offsets[0], differences = 0;

    if (touch->has_runs) {
        for (size_t lane = EXEC_GROUP; lane < EXEC_LANES; lane += EXEC_GROUP)
            differences |= offsets[lane] ^ (expected + lane * step);
        return differences == 0;
    }
    FOR_ALL_LANES(lane) {
        differences |= offsets[lane] ^ expected;
        expected += step;
    }
    return differences == 0;
}

/* Gives the record the first of `lanes`, and those after it that go on by even steps in its line.
 */
static void take_run(race_record *record, exec_lanes lanes, const uint64_t *offsets, bool are_even)
{
    const unsigned first = exec_first_lane(lanes);
    const unsigned room = (unsigned)(RACE_LINE - record->start - record->size);
    unsigned most = (unsigned)__builtin_ctzll(~(uint64_t)(lanes >> first));
    const uint64_t step = most > 1 ? offsets[first + 1] - offsets[first] : 0;

    if (step != 0 && (step < record->size || step > room))
        most = 1;
    else if (step != 0 && (most - 1) * step > room)
        most = room / (unsigned)step + 1;

    unsigned count = are_even ? most : 1;

    while (count < most && offsets[first + count] - offsets[first + count - 1] == step)
        count++;
    record->lanes = EXEC_ALL_LANES >> (EXEC_LANES - count) << first;
    record->step = count > 1 ? (uint8_t)step : 0;
    record->end = (uint8_t)(record->start + record->size + (count - 1) * record->step);
}

void race_visit_lanes(race_access *access, const exec_touch *touch)
{
    const uint64_t *offsets = touch->offsets, bytes = touch->bytes;
    const bool are_even = is_even(touch);
    race_record *record = &access->record;

    for (exec_lanes lanes = touch->lanes; lanes; lanes &= ~record->lanes) {
        const unsigned first = exec_first_lane(lanes);
        const uint64_t at = race_origin(access) + offsets[first];

        if (at % RACE_LINE + bytes > RACE_LINE) {
            record->lanes = exec_lane_bit(first);
            visit_range(access, offsets[first], bytes);
        } else {
            access->line = at / RACE_LINE;
            record->start = (uint8_t)(at % RACE_LINE);
            record->size = (uint8_t)bytes;
            take_run(record, lanes, offsets, are_even);
            race_visit(access);
        }
    }
}

static race_record record_of(const race_warp *self, uint32_t op)
{
    return (race_record){
        .warp = race_grid_warp(self), .time = self->time, .op = op & ((1U << RACE_OP_BITS) - 1)};
}

/* They cannot race with what is there, so any warp of the block will do. */
static void visit_postponed(exec_warp *warp, race_block *block)
{
    for (size_t i = 0; i < block->postponed.count; i++) {
        const race_postponed *read = &block->postponed.items[i];
        race_access access = {
            .warp = warp, .record = read->record, .region = read->region, .owner = warp->block};
        uint64_t offsets[EXEC_LANES];

        FOR_ALL_LANES(lane)
            offsets[lane] = read->offsets[lane];
        access.record.direction = EXEC_READ;
        race_visit_lanes(
            &access, &(exec_touch){.bytes = read->bytes, .lanes = read->lanes, .offsets = offsets});
    }
    block->postponed.count = 0;
}

static bool postpone(exec_warp *warp, const exec_touch *touch, race_reach reach)
{
    race_block *block = race_of_block(touch->place.block);

    if (touch->direction != EXEC_READ || reach != RACE_WEAK || touch->bytes > RACE_LINE ||
        block->used_lines.count > 0 || block->postponed.count == MAX_POSTPONED) {
        visit_postponed(warp, block);
        return false;
    }
    VECTOR_RESERVE(warp->worker->memory, &block->postponed, 1);

    race_postponed *read = &block->postponed.items[block->postponed.count++];

    read->record = record_of(race_of_warp(warp), touch->op->number);
    read->lanes = touch->lanes;
    read->bytes = (uint32_t)touch->bytes;
    read->region = touch->place.region;
    FOR_ALL_LANES(lane)
        read->offsets[lane] = (uint32_t)touch->offsets[lane];
    return true;
}

void race_touch(exec_warp *warp, const exec_touch *touch)
{
    const race_warp *self = race_of_warp(warp);
    const race_reach reach = reach_of(warp, &self->launch->ops[touch->op->number], touch);

    if (touch->bytes == 0 ||
        (touch->place.block && self->launch->has_plain_blocks && postpone(warp, touch, reach)))
        return;

    const bool is_store = exec_spelling(touch->op)->operation == ISA_OPERATION_store;
    race_access access = {.warp = warp,
                          .record = record_of(self, touch->op->number),
                          .region = touch->place.region,
                          .owner = touch->place.block,
                          .store = is_store ? touch : NULL};

    access.record.reach = reach & 3U;
    access.record.direction = touch->direction & 3U;
    race_visit_lanes(&access, touch);
}
