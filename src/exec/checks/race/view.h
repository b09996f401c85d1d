/* All that is known to have happened, at some point of a thread.
 *
 * Of other clusters it is an atlas: a tree with a clock for each one that has been heard of.
 * Atlases share their branches, so a block that learns of all those before it pays only for what is
 * new. */
#ifndef PTX_EXEC_CHECKS_RACE_VIEW_H
#define PTX_EXEC_CHECKS_RACE_VIEW_H

#include "exec/checks/race/clock.h"

typedef struct race_atlas race_atlas;

/* A zeroed one knows nothing. Whoever holds one is a user of both parts. */
typedef struct race_view {
    race_clock *near; /* of the thread's own cluster */
    race_atlas *far;
} race_view;

/* A worker's. */
typedef struct race_views {
    race_clocks clocks;
    unsigned height; /* of an atlas */
    race_spare *spare_atlases;
} race_views;

race_views race_views_new(arena *memory, uint32_t agents, uint64_t clusters);

race_view race_share(race_view view);

/* Leaves it knowing nothing. */
void race_forget(race_views *views, race_view *view);

void race_join(race_views *views, race_view *view, race_view other);

/* What the view knows of another cluster than its own. */
race_clock *race_clock_of(const race_views *views, race_view view, uint32_t cluster);

/* Adds what a thread of `cluster` knows to a view that belongs to no cluster. */
void race_export(race_views *views, race_view *common, race_view view, uint32_t cluster);

/* Such a view as a thread of `cluster` has it. The caller does not become a user. */
static inline race_view race_imported(const race_views *views, race_view common, uint32_t cluster)
{
    return (race_view){race_clock_of(views, common, cluster), common.far};
}

#endif
