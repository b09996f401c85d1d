#include "exec/checks/race/clock.h"

#include <string.h>

enum {
    ROW_BYTES = EXEC_LANES * sizeof(uint32_t)
};

static uint32_t later(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static const uint32_t *row_of(const race_clock *clock, uint32_t agent)
{
    return clock->rows ? clock->rows[agent] : NULL;
}

static uint32_t *make_row(race_clocks *clocks, race_clock *clock, uint32_t agent)
{
    const size_t table_bytes = clocks->agents * sizeof *clock->rows;

    if (!clock->rows)
        clock->rows =
            memset(race_take(clocks->memory, &clocks->spare_tables, table_bytes), 0, table_bytes);
    if (!clock->rows[agent]) {
        clock->rows[agent] = race_take(clocks->memory, &clocks->spare_rows, ROW_BYTES);
        clock->row_count++;
        for (unsigned lane = 0; lane < EXEC_LANES; lane++)
            clock->rows[agent][lane] = clock->times[agent];
    }
    return clock->rows[agent];
}

static void drop_row(race_clocks *clocks, race_clock *clock, uint32_t agent)
{
    race_give_back(&clocks->spare_rows, clock->rows[agent]);
    clock->rows[agent] = NULL;
    if (--clock->row_count == 0) {
        race_give_back(&clocks->spare_tables, (void *)clock->rows);
        clock->rows = NULL;
    }
}

/* After a row or its agent's time has changed. */
static void settle_row(race_clocks *clocks, race_clock *clock, uint32_t agent)
{
    uint32_t *row = clock->rows[agent];
    uint32_t least = UINT32_MAX, greatest = 0;

    for (unsigned lane = 0; lane < EXEC_LANES; lane++) {
        row[lane] = later(row[lane], clock->times[agent]);
        least = row[lane] < least ? row[lane] : least;
        greatest = later(greatest, row[lane]);
    }
    clock->times[agent] = least;
    if (least == greatest)
        drop_row(clocks, clock, agent);
}

void race_drop_clock(race_clocks *clocks, race_clock *clock)
{
    if (!clock || --clock->users > 0)
        return;
    for (uint32_t agent = 0; clock->rows; agent++) {
        if (clock->rows[agent])
            drop_row(clocks, clock, agent);
    }
    race_give_back(&clocks->spare_clocks, clock);
}

/* Makes the caller the only user of its clock. */
static race_clock *own(race_clocks *clocks, race_clock **clock)
{
    race_clock *old = *clock;
    const size_t time_bytes = clocks->agents * sizeof(uint32_t);

    if (old && old->users == 1)
        return old;

    race_clock *copy = race_take(clocks->memory, &clocks->spare_clocks, sizeof *copy + time_bytes);

    *copy = (race_clock){.users = 1};
    *clock = copy;
    if (!old) {
        memset(copy->times, 0, time_bytes);
        return copy;
    }
    memcpy(copy->times, old->times, time_bytes);
    for (uint32_t agent = 0; copy->row_count < old->row_count; agent++) {
        if (old->rows[agent])
            memcpy(make_row(clocks, copy, agent), old->rows[agent], ROW_BYTES);
    }
    old->users--;
    return copy;
}

void race_learn(race_clocks *clocks, race_clock **clock, uint32_t agent, exec_lanes lanes,
                uint32_t time)
{
    if (time == 0 || !(lanes & ~race_known_lanes(*clock, agent, time)))
        return;

    race_clock *it = own(clocks, clock);

    if (lanes == EXEC_ALL_LANES) {
        it->times[agent] = time;
    } else {
        uint32_t *row = make_row(clocks, it, agent);

        FOR_EACH_LANE(lane, lanes)
            row[lane] = later(row[lane], time);
    }
    if (row_of(it, agent))
        settle_row(clocks, it, agent);
}

static bool covers(const race_clocks *clocks, const race_clock *clock, const race_clock *other)
{
    uint32_t lags = 0;

    for (uint32_t agent = 0; agent < clocks->agents; agent++)
        lags |= clock->times[agent] < other->times[agent];
    for (uint32_t agent = 0; !lags && other->rows && agent < clocks->agents; agent++) {
        const uint32_t *row = row_of(clock, agent), *others = other->rows[agent];

        for (unsigned lane = 0; others && lane < EXEC_LANES; lane++)
            lags |= (row ? row[lane] : clock->times[agent]) < others[lane];
    }
    return !lags;
}

static void join_agent(race_clocks *clocks, race_clock *clock, uint32_t agent, uint32_t time,
                       const uint32_t *others)
{
    uint32_t *row = others ? make_row(clocks, clock, agent) : NULL;

    clock->times[agent] = later(clock->times[agent], time);
    for (unsigned lane = 0; row && lane < EXEC_LANES; lane++)
        row[lane] = later(row[lane], others[lane]);
    if (row_of(clock, agent))
        settle_row(clocks, clock, agent);
}

void race_join_clock(race_clocks *clocks, race_clock **clock, race_clock *other)
{
    if (!other || other == *clock)
        return;
    if (!*clock || covers(clocks, other, *clock)) {
        race_drop_clock(clocks, *clock);
        *clock = race_share_clock(other);
    } else if (!covers(clocks, *clock, other)) {
        race_clock *it = own(clocks, clock);

        for (uint32_t agent = 0; agent < clocks->agents; agent++) {
            if (other->times[agent] > it->times[agent] || row_of(other, agent))
                join_agent(clocks, it, agent, other->times[agent], row_of(other, agent));
        }
    }
}

void race_mirror(race_clocks *clocks, race_clock **clock, uint32_t from, uint32_t to,
                 uint32_t count)
{
    race_clock *it = own(clocks, clock);

    for (uint32_t i = 0; i < count; i++)
        join_agent(clocks, it, to + i, it->times[from + i], row_of(it, from + i));
}
