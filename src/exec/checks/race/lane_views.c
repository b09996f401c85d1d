#include "exec/checks/race/lane_views.h"

void race_collect(race_views *views, race_view *view, const race_lane_views *each, exec_lanes lanes)
{
    FOR_EACH_GROUP(group, each) {
        if (group->lanes & lanes)
            race_join(views, view, group->view);
    }
}

void race_separate(race_views *views, race_lane_views *each, exec_lanes lanes)
{
    exec_lanes ungrouped = lanes;

    for (size_t i = each->count; i-- > 0;) {
        const race_group group = each->items[i];

        ungrouped &= ~group.lanes;
        if ((group.lanes & lanes) && (group.lanes & ~lanes)) {
            each->items[i].lanes &= ~lanes;
            VECTOR_PUSH(views->clocks.memory, each,
                        (race_group){group.lanes & lanes, race_share(group.view)});
        }
    }
    if (ungrouped)
        VECTOR_PUSH(views->clocks.memory, each, (race_group){.lanes = ungrouped});
}

static void remove_group(race_views *views, race_lane_views *each, size_t index)
{
    race_forget(views, &each->items[index].view);
    each->items[index] = VECTOR_LAST(each);
    each->count--;
}

/* Those that have come to know just what `view` does. */
static void unite_groups(race_views *views, race_lane_views *each, race_view view)
{
    size_t kept = SIZE_MAX;

    for (size_t i = 0; i < each->count; i++) {
        const race_group *group = &each->items[i];

        if (group->view.near != view.near || group->view.far != view.far)
            continue;
        if (kept == SIZE_MAX) {
            kept = i;
        } else {
            each->items[kept].lanes |= group->lanes;
            remove_group(views, each, i--);
        }
    }
}

void race_teach(race_views *views, race_lane_views *each, exec_lanes lanes, race_view view)
{
    if (!view.near && !view.far)
        return;
    race_separate(views, each, lanes);
    FOR_EACH_GROUP(group, each) {
        if (group->lanes & lanes)
            race_join(views, &group->view, view);
    }
    unite_groups(views, each, view);
}

void race_forget_lanes(race_views *views, race_lane_views *each, exec_lanes lanes)
{
    for (size_t i = each->count; i-- > 0;) {
        each->items[i].lanes &= ~lanes;
        if (!each->items[i].lanes)
            remove_group(views, each, i);
    }
}
