#include "exec/checks/race/history.h"

enum {
    /* From this many records on, a list loses those whose bytes a weak write has overwritten. What
     * would race with them races with that write, so only a second pair of places is lost. */
    FORGETFUL = 8,
    /* For each byte and kind of access in a crowded list. Any thread differs from one of two other
     * clusters; within a cluster, order is less even. */
    FAR_WITNESSES = 2,
    NEAR_WITNESSES = 4,
    MAX_KINDS = 8
};

enum {
    SPARSE_ORDER = 2,
    SCATTERED_ORDER = 5, /* a record for each word of a line */
    SCATTERED_BYTES = 4
};

static uint64_t bits_below(int count)
{
    if (count <= 0)
        return 0;
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

race_bytes race_byte_range(unsigned start, unsigned end)
{
    return (race_bytes){{bits_below((int)end) & ~bits_below((int)start),
                         bits_below((int)end - 64) & ~bits_below((int)start - 64)}};
}

static bool is_solid(const race_record *record)
{
    return record->step == 0 || record->step == record->size;
}

static race_bytes bytes_of(const race_record *record)
{
    race_bytes all = {0};

    if (is_solid(record))
        return race_byte_range(record->start, record->end);
    for (unsigned at = record->start; at < record->end; at += record->step) {
        const race_bytes one = race_byte_range(at, at + record->size);

        all.halves[0] |= one.halves[0];
        all.halves[1] |= one.halves[1];
    }
    return all;
}

exec_lanes race_lanes_at(const race_record *record, unsigned start, unsigned end)
{
    if (end <= record->start || start >= record->end)
        return 0;
    if (record->step == 0)
        return record->lanes;

    const unsigned first_end = record->start + record->size;
    const unsigned before = start < first_end ? 0 : (start - first_end) / record->step + 1;
    const unsigned begun = (end - 1 - record->start) / record->step + 1;

    return record->lanes & (exec_lanes)((bits_below((int)begun) & ~bits_below((int)before))
                                        << exec_first_lane(record->lanes));
}

static void resize(race_histories *histories, race_list *list, unsigned order)
{
    race_record *records =
        race_take(histories->memory, &histories->spare_lists[order], sizeof *records << order);

    if (list->records) {
        memcpy(records, list->records, list->count * sizeof *records);
        race_give_back(&histories->spare_lists[list->order], list->records);
    }
    list->records = records;
    list->order = (uint8_t)order;
}

/* Which bytes have been seen touched in one way, by how many witnesses. */
typedef struct tally {
    uint32_t kind;
    uint64_t witness; /* the latest */
    race_bytes of_witness;
    race_bytes by_more_than[NEAR_WITNESSES];
} tally;

/* Whether the record shows a byte that too few witnesses have shown yet. */
static bool testifies(tally *it, const race_record *record, uint64_t witness, unsigned wanted)
{
    const race_bytes bytes = bytes_of(record);
    uint64_t news = 0;

    if (witness != it->witness)
        it->of_witness = (race_bytes){0};
    it->witness = witness;
    for (unsigned half = 0; half < 2; half++) {
        uint64_t carry = bytes.halves[half] & ~it->of_witness.halves[half];

        it->of_witness.halves[half] |= carry;
        news |= carry & ~it->by_more_than[wanted - 1].halves[half];
        for (unsigned i = 0; i < wanted; i++) {
            const uint64_t seen = it->by_more_than[i].halves[half];

            it->by_more_than[i].halves[half] |= carry;
            carry &= seen;
        }
    }
    return news != 0;
}

/* Keeps the latest witnesses of each byte, for `warp`'s cluster and for the others. */
static void thin_out(const race_histories *histories, race_list *list, uint32_t warp)
{
    const uint32_t first_near = warp - warp % histories->cluster_warps;
    tally tallies[MAX_KINDS];
    uint32_t kinds = 0, kept = list->count;

    for (uint32_t i = list->count; i-- > 0;) {
        const race_record record = list->records[i];
        const bool is_near = record.warp - first_near < histories->cluster_warps;
        const uint32_t kind = (uint32_t)(record.reach << 4 | record.direction << 2 |
                                         (record.channel != 0) << 1 | is_near);
        const uint64_t witness =
            is_near ? map_pair(record.warp, record.lanes) : record.warp / histories->cluster_warps;
        uint32_t k = 0;

        while (k < kinds && tallies[k].kind != kind)
            k++;
        if (k == kinds && kinds < MAX_KINDS)
            tallies[kinds++] = (tally){.kind = kind};
        if (k == MAX_KINDS ||
            testifies(&tallies[k], &record, witness, is_near ? NEAR_WITNESSES : FAR_WITNESSES))
            list->records[--kept] = record;
    }
    list->count = (uint16_t)(list->count - kept);
    memmove(list->records, list->records + kept, list->count * sizeof *list->records);
}

static bool is_repeated_by(const race_record *record, const race_record *later)
{
    return record->start == later->start && record->end == later->end && record->op == later->op &&
           record->step == later->step && record->direction == later->direction;
}

static void remove_record(race_list *list, uint32_t index)
{
    memmove(list->records + index, list->records + index + 1,
            (--list->count - index) * sizeof *list->records);
}

/* Removes a record whose bytes the same op has touched again, or is about to. */
static bool remove_repeated(race_list *list, const race_record *next)
{
    uint16_t latest[RACE_LINE]; /* by start: 1 + the index of a record */

    for (uint32_t i = 0; i < list->count; i++) {
        if (is_repeated_by(&list->records[i], next)) {
            remove_record(list, i);
            return true;
        }
    }
    memset(latest, 0, sizeof latest);
    for (uint32_t i = 0; i < list->count; i++) {
        uint16_t *earlier = &latest[list->records[i].start];

        if (*earlier && is_repeated_by(&list->records[*earlier - 1], &list->records[i])) {
            remove_record(list, *earlier - 1U);
            return true;
        }
        *earlier = (uint16_t)(i + 1);
    }
    return false;
}

static void make_room(race_histories *histories, race_list *list, const race_record *next,
                      uint32_t crowd)
{
    const uint32_t capacity = list->count;

    if (capacity > crowd && list->order >= SCATTERED_ORDER && remove_repeated(list, next))
        return;
    if (capacity >= crowd)
        thin_out(histories, list, next->warp);
    if (list->count <= capacity - (capacity + 3) / 4)
        return;
    /* Scattered accesses fill all lines at once, so none would use the sizes in between again. */
    if (list->order == SPARSE_ORDER && next->end - next->start <= SCATTERED_BYTES)
        resize(histories, list, SCATTERED_ORDER);
    else if (list->order + 1 < RACE_LIST_SIZES)
        resize(histories, list, list->order + 1U);
    else if (list->count == capacity)
        list->count--;
}

static bool overwrites(const race_record *write, const race_record *record)
{
    return record->start >= write->start && record->end <= write->end &&
           (is_solid(write) || (record->start == write->start && record->step == write->step &&
                                record->size <= write->size));
}

static void forget_overwritten(race_histories *histories, race_list *list, const race_record *write)
{
    uint16_t kept = 0;

    if (list->count < FORGETFUL || !(list->words & race_words_of(write)))
        return;
    list->words = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!overwrites(write, &list->records[i])) {
            list->words |= race_words_of(&list->records[i]);
            list->records[kept++] = list->records[i];
        }
    }
    list->count = kept;
    if (kept <= 1U << list->order >> 2)
        resize(histories, list, list->order - 2U);
}

/* Whether `last` now stands for both. */
static bool absorbs(race_record *last, const race_record *next)
{
    if (last->warp != next->warp || last->time != next->time || last->op != next->op ||
        last->channel != next->channel || last->direction != next->direction ||
        last->step != next->step)
        return false;
    if (last->start == next->start && last->end == next->end &&
        (last->step == 0 || last->lanes == next->lanes)) {
        last->lanes |= next->lanes;
        return true;
    }
    if (last->step != 0 || last->lanes != next->lanes || last->end != next->start)
        return false;
    last->end = next->end;
    last->size = (uint8_t)(last->end - last->start);
    return true;
}

void race_remember(race_histories *histories, race_line *line, const race_record *record,
                   uint32_t crowd)
{
    const bool is_weak = record->reach == RACE_WEAK;
    race_list *list = is_weak && record->direction == EXEC_READ ? &line->reads : &line->others;

    if (is_weak && record->direction == EXEC_WRITE) {
        forget_overwritten(histories, &line->reads, record);
        forget_overwritten(histories, &line->others, record);
    }
    list->words |= race_words_of(record);
    list->has_narrow |= record->reach != RACE_EVERYONE;
    if (list->count > 0 && absorbs(&list->records[list->count - 1], record))
        return;
    if (!list->records)
        resize(histories, list, 0);
    else if (list->count == 1U << list->order)
        make_room(histories, list, record, crowd);
    list->records[list->count++] = *record;
}
