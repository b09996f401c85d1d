#include "exec/launch/standstill.h"

#include <sys/stat.h>

enum {
    /* A stuck worker may go on changing memory that decides nothing for itself, but something for
     * another. In three epochs, that other one has a probe before a whole one of the first, and a
     * probe after it. */
    STUCK_EPOCHS = 3
};

static void begin_epoch(exec_standstill *all)
{
    all->epoch++;
    all->stuck_workers = 0;
}

void exec_look_again(exec_standstill *all, bool may_pause)
{
    begin_epoch(all);
    /* Unlike a deadlock, another pause needs no proof. */
    all->stuck_epochs = may_pause ? STUCK_EPOCHS - 1 : 0;
    all->polls_global = all->polls_host = all->is_restless = all->has_moved = false;
}

void exec_stir(exec_standstill *all)
{
    exec_look_again(all, false);
    all->has_moved = true;
}

/* The folder has one for each thread in it, and so that many links besides its own two. */
static bool host_has_other_threads(const exec_standstill *all)
{
    struct stat tasks;

    return stat("/proc/self/task", &tasks) == 0 &&
           tasks.st_nlink > 2 + (nlink_t)all->live_workers + all->is_caller_idle;
}

/* A worker that has just got stuck may have changed memory up to then. So only whole probes since
 * the last one stopped count. */
exec_outlook exec_get_stuck(const exec_launch *launch, exec_standstill *all, exec_stall *own,
                            const exec_diagnosis *found)
{
    if (!own->was_stuck || own->readings != found->readings) {
        exec_stir(all);
    } else if (own->probe_epoch == all->epoch && own->stuck_epoch != all->epoch) {
        own->stuck_epoch = all->epoch;
        all->stuck_workers++;
        all->polls_global |= found->polled != NULL;
        all->polls_host |=
            exec_is_hosts(found->polled) && !launch->device->options.host_never_signals;
        all->is_restless |= found->verdict == EXEC_RESTLESS;
    }
    own->was_stuck = true;
    own->readings = found->readings;
    if (all->stuck_workers < all->live_workers)
        return EXEC_MAY_MOVE;
    /* A thread may set a flag and end at any time, so only epochs without one count. */
    if (all->polls_host && launch->waits_for_host_threads && host_has_other_threads(all)) {
        exec_stir(all);
        return EXEC_WAITS_FOR_HOST;
    }
    begin_epoch(all);
    if (++all->stuck_epochs < STUCK_EPOCHS)
        return EXEC_MAY_MOVE;
    if (all->polls_global && launch->may_pause)
        return EXEC_PAUSES;
    return all->polls_host ? EXEC_DEADLOCKED_WITH_HOST : EXEC_DEADLOCKED;
}
