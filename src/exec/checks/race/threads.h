/* What threads know, and how barriers and collectives spread it. */
#ifndef PTX_EXEC_CHECKS_RACE_THREADS_H
#define PTX_EXEC_CHECKS_RACE_THREADS_H

#include "exec/checks/race/state.h"

/* What the warp does from now on is not covered by any view that exists. */
static inline void race_tick(race_warp *self)
{
    self->time += self->time < UINT32_MAX;
}

/* Adds to `view` the accesses of each of `lanes` up to its time, in one of the warp's channels. */
void race_publish_times(race_warp *self, race_view *view, race_channel channel, exec_lanes lanes,
                        const uint32_t times[EXEC_LANES]);

/* Adds to `view` all that `lanes` know and have done. */
void race_publish(race_warp *self, race_view *view, exec_lanes lanes);

static inline void race_acquire(race_warp *self, exec_lanes lanes, race_view view)
{
    race_teach(&self->worker->views, &self->known, lanes, view);
}

/* Brings `met` and `copied` into the views of `lanes`. */
void race_spell_out(race_warp *self, exec_lanes lanes);

/* Lanes that do a `.sync` instruction together know each other's accesses. `members` may be NULL.
 */
void race_meet(race_warp *self, exec_lanes lanes, const exec_word *members);

#endif
