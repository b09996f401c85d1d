#include "exec/profile/traffic.h"

#include <stdlib.h>

enum {
    SECTOR_BYTES = 32,
    BANK_BYTES = 4,
    BANKS = 32
};

static void count_bytes(isa_space space, exec_direction direction, uint64_t bytes, uint64_t *values)
{
    /* Each but the constant space's is followed by its shares, the read and then the written. */
    static const run_counter_id by_space[ISA_SPACE_COUNT] = {[ISA_SPACE_GLOBAL] = RUN_BYTES_GLOBAL,
                                                             [ISA_SPACE_SHARED] = RUN_BYTES_SHARED,
                                                             [ISA_SPACE_LOCAL] = RUN_BYTES_LOCAL,
                                                             [ISA_SPACE_CONST] = RUN_BYTES_CONST};
    const run_counter_id counter = by_space[space];

    for (unsigned way = EXEC_READ; counter && way <= EXEC_WRITE; way++) {
        if (!(direction & way))
            continue;
        values[RUN_BYTES] += bytes;
        values[counter] += bytes;
        if (space != ISA_SPACE_CONST)
            values[counter + way] += bytes;
    }
}

static inline void add_range(arena *memory, unit_ranges *ranges, uint64_t address, uint64_t bytes,
                             uint64_t unit)
{
    const unit_range added = {address / unit, (address + bytes + unit - 1) / unit};

    if (ranges->count > 0 && added.first >= VECTOR_LAST(ranges).first &&
        added.first <= VECTOR_LAST(ranges).end)
        VECTOR_LAST(ranges).end = exec_max(VECTOR_LAST(ranges).end, added.end);
    else
        VECTOR_PUSH(memory, ranges, added);
}

static inline void add_span(arena *memory, traffic *access, isa_space space, uint64_t address,
                            uint64_t bytes)
{
    if (space == ISA_SPACE_GLOBAL && bytes > 0)
        add_range(memory, &access->sectors, address, bytes, SECTOR_BYTES);
    else if (space == ISA_SPACE_SHARED && bytes > 0)
        add_range(memory, &access->words, address, bytes, BANK_BYTES);
}

void traffic_add_touch(arena *memory, traffic *access, const exec_touch *touch, uint64_t *values)
{
    const isa_space space = touch->place.region->space;

    count_bytes(space, touch->direction, touch->bytes * (unsigned)__builtin_popcount(touch->lanes),
                values);
    FOR_EACH_LANE(lane, touch->lanes)
        add_span(memory, access, space, touch->place.start + touch->offsets[lane], touch->bytes);
}

static void add_spot(arena *memory, traffic *access, const exec_async *async, exec_spot spot,
                     uint32_t bytes)
{
    /* Bulk copies and `wgmma` reach shared memory by units of their own, not through the lanes. */
    if (spot.region->space != ISA_SPACE_SHARED || async->proxy != ISA_PROXY_async)
        add_span(memory, access, spot.region->space, spot.region->start + spot.offset, bytes);
}

void traffic_add_async(arena *memory, traffic *access, const exec_async *async, uint64_t *values)
{
    for (size_t i = 0; i < async->transfers.count; i++) {
        const exec_transfer *moved = &async->transfers.items[i];

        if (moved->from.region) {
            count_bytes(moved->from.region->space, EXEC_READ, moved->bytes, values);
            add_spot(memory, access, async, moved->from, moved->bytes);
        }
        if (moved->to.region) {
            count_bytes(moved->to.region->space, async->reduces ? EXEC_UPDATE : EXEC_WRITE,
                        moved->bytes, values);
            add_spot(memory, access, async, moved->to, moved->bytes);
        }
    }
}

static int compare_ranges(const void *left, const void *right)
{
    const unit_range *a = left, *b = right;

    return (a->first > b->first) - (a->first < b->first);
}

/* Trims the ranges so that none overlap, and returns the units in them. */
static uint64_t make_distinct(unit_ranges *ranges)
{
    uint64_t end = 0, units = 0;
    size_t ordered = 1;

    while (ordered < ranges->count &&
           ranges->items[ordered - 1].first <= ranges->items[ordered].first)
        ordered++;
    if (ordered < ranges->count)
        qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_ranges);
    for (unit_range *range = ranges->items; range < ranges->items + ranges->count; range++) {
        range->first = exec_max(range->first, end);
        end = range->end = exec_max(range->end, end);
        units += range->end - range->first;
    }
    return units;
}

/* In a pass, each bank serves one word to all the lanes that want it. */
static uint64_t extra_passes(unit_ranges *words)
{
    const uint64_t fewest = (make_distinct(words) + BANKS - 1) / BANKS;
    uint64_t in_bank[BANKS] = {0}, passes = 0;

    for (size_t i = 0; i < words->count; i++) {
        for (uint64_t word = words->items[i].first; word < words->items[i].end; word++)
            passes = exec_max(passes, ++in_bank[word % BANKS]);
    }
    return passes - fewest;
}

void traffic_finish(traffic *access, uint64_t *values)
{
    if (access->sectors.count > 0) {
        values[RUN_GLOBAL_ACCESSES]++;
        values[RUN_SECTORS] += make_distinct(&access->sectors);
    }
    if (access->words.count > 0) {
        values[RUN_SHARED_ACCESSES]++;
        values[RUN_BANK_CONFLICTS] += extra_passes(&access->words);
    }
    access->sectors.count = access->words.count = 0;
}
