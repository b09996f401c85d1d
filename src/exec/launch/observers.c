#include "exec/launch/observers.h"

#include "exec/checks/accumulators.h"
#include "exec/checks/race/race.h"
#include "exec/checks/sync.h"
#include "exec/checks/uninitialized/uninitialized.h"
#include "exec/profile/profiler.h"

/* Their hooks are called in this order. */
static const exec_observer *const observers[EXEC_OBSERVER_COUNT] = {
    [EXEC_RACE_CHECK] = &exec_race_check,

    [EXEC_UNINITIALIZED_CHECK] = &exec_uninitialized_check,

    [EXEC_SYNC_CHECK] = &exec_sync_check,

    [EXEC_ACCUMULATOR_CHECK] = &exec_accumulator_check,

    [EXEC_PROFILER] = &exec_profiler,
};

void exec_attach_observers(exec_launch *launch)
{
    for (size_t i = 0; i < COUNT_OF(observers); i++) {
        const exec_attendant *attendant = launch->device->attendant;
        const exec_observer *observer =
            i == EXEC_DEBUGGER && attendant ? attendant->observer : observers[i];

        if (!observer || !observer->on_launch(launch))
            continue;
        launch->observers[launch->observer_count++] = observer;
        launch->observes_ops |=
            (observer->before_op || observer->after_op) && !observer->picks_warps;
        launch->observes_accesses |= observer->on_access != NULL;
    }
}
