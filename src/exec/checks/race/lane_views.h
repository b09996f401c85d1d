/* A view for each lane of a warp. Most lanes share theirs. */
#ifndef PTX_EXEC_CHECKS_RACE_LANE_VIEWS_H
#define PTX_EXEC_CHECKS_RACE_LANE_VIEWS_H

#include "exec/checks/race/view.h"

typedef struct race_group {
    exec_lanes lanes;
    race_view view;
} race_group;

/* No lane is in two groups. One that is in none knows nothing. */
typedef VECTOR(race_group) race_lane_views;

#define FOR_EACH_GROUP(group, lane_views)                                                          \
    for (race_group * (group) = (lane_views)->items, *const group##_end =                          \
                                                         race_groups_end(lane_views);              \
         (group) != group##_end; (group)++)

static inline race_group *race_groups_end(const race_lane_views *each)
{
    return each->items ? each->items + each->count : NULL;
}

/* Adds what any of `lanes` knows to `view`. */
void race_collect(race_views *views, race_view *view, const race_lane_views *each,
                  exec_lanes lanes);

/* Adds `view` to what each of `lanes` knows. */
void race_teach(race_views *views, race_lane_views *each, exec_lanes lanes, race_view view);

/* `lanes` then know nothing. */
void race_forget_lanes(race_views *views, race_lane_views *each, exec_lanes lanes);

/* After this, each group lies all within `lanes` or all outside, and each of `lanes` is in one. */
void race_separate(race_views *views, race_lane_views *each, exec_lanes lanes);

#endif
