#include "exec/checks/race/threads.h"

static void publish_own(race_warp *self, race_view *view, exec_lanes lanes, uint32_t time)
{
    race_learn(&self->worker->views.clocks, &view->near, self->agent, lanes | self->absent, time);
}

void race_publish_times(race_warp *self, race_view *view, race_channel channel, exec_lanes lanes,
                        const uint32_t times[EXEC_LANES])
{
    while (lanes) {
        const uint32_t time = times[exec_first_lane(lanes)];
        exec_lanes same = 0;

        FOR_EACH_LANE(lane, lanes)
            same |= times[lane] == time ? exec_lane_bit(lane) : 0;
        race_learn(&self->worker->views.clocks, &view->near,
                   race_agent(self->launch, channel, self->agent), same | self->absent, time);
        lanes &= ~same;
    }
}

/* What `lanes` know besides their views and their own accesses. */
static void publish_rest(race_warp *self, race_view *view, exec_lanes lanes)
{
    publish_own(self, view, EXEC_ALL_LANES, self->met);
    race_publish_times(self, view, RACE_COPIES, lanes & self->copiers, self->copied);
}

void race_publish(race_warp *self, race_view *view, exec_lanes lanes)
{
    race_collect(&self->worker->views, view, &self->known, lanes);
    publish_own(self, view, lanes, self->time);
    publish_rest(self, view, lanes);
    race_tick(self);
}

void race_spell_out(race_warp *self, exec_lanes lanes)
{
    race_separate(&self->worker->views, &self->known, lanes);
    FOR_EACH_GROUP(group, &self->known) {
        if (group->lanes & lanes)
            publish_rest(self, &group->view, group->lanes);
    }
}

static void meet_in_group(race_warp *self, exec_lanes lanes)
{
    const race_lane_views *known = &self->known;
    race_view all = {0};

    if ((lanes | self->absent) == EXEC_ALL_LANES && !self->copiers &&
        (known->count == 0 || (known->count == 1 && known->items->lanes == lanes))) {
        self->met = self->time;
        race_tick(self);
        return;
    }
    race_publish(self, &all, lanes);
    race_acquire(self, lanes, all);
    self->copiers &= ~lanes;
    race_forget(&self->worker->views, &all);
}

void race_meet(race_warp *self, exec_lanes lanes, const exec_word *members)
{
    while (lanes) {
        const unsigned first = exec_first_lane(lanes);
        const exec_lanes group = members ? (members[first] | exec_lane_bit(first)) & lanes : lanes;

        meet_in_group(self, group);
        lanes &= ~group;
    }
}
