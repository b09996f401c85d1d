/* Vector clocks over one cluster.
 *
 * An agent is a warp, or one kind of work that goes on beside it. It has 32 lanes, and stamps each
 * access with its time, which counts from 1. A clock holds, for each lane of each agent, the latest
 * time whose accesses are known to have happened. Clocks are shared, and copied when one of their
 * users changes them. NULL knows nothing. */
#ifndef PTX_EXEC_CHECKS_RACE_CLOCK_H
#define PTX_EXEC_CHECKS_RACE_CLOCK_H

#include "exec/checks/race/spares.h"
#include "exec/machine/code.h"

typedef struct race_clock {
    uint32_t users;
    uint32_t row_count;
    /* By agent, and NULL until one is needed: the time of each lane, where they differ. */
    uint32_t **rows;
    uint32_t times[]; /* by agent: the least of its lanes */
} race_clock;

/* A worker's. */
typedef struct race_clocks {
    arena *memory;
    uint32_t agents;
    race_spare *spare_clocks, *spare_tables, *spare_rows;
} race_clocks;

static inline race_clock *race_share_clock(race_clock *clock)
{
    if (clock)
        clock->users++;
    return clock;
}

void race_drop_clock(race_clocks *clocks, race_clock *clock);

/* The lanes of the agent whose accesses at `time` are known. */
static inline exec_lanes race_known_lanes(const race_clock *clock, uint32_t agent, uint32_t time)
{
    exec_lanes known = 0;

    if (!clock)
        return 0;
    if (clock->times[agent] >= time)
        return EXEC_ALL_LANES;
    for (unsigned lane = 0; clock->rows && clock->rows[agent] && lane < EXEC_LANES; lane++)
        known |= (exec_lanes)(clock->rows[agent][lane] >= time) << lane;
    return known;
}

/* These add to what `*clock` knows. */

void race_learn(race_clocks *clocks, race_clock **clock, uint32_t agent, exec_lanes lanes,
                uint32_t time);

void race_join_clock(race_clocks *clocks, race_clock **clock, race_clock *other);

/* What it knows of `count` agents from `from` on, it then knows of those from `to` on. */
void race_mirror(race_clocks *clocks, race_clock **clock, uint32_t from, uint32_t to,
                 uint32_t count);

#endif
