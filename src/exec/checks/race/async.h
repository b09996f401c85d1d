/* PTX ISA, "Asynchronous Operations", and the mbarriers that many of them complete on.
 *
 * Such an operation's accesses are checked when it starts, against what its thread knows. They are
 * those of an agent of its own, whose time is the operation's number, so no thread knows them until
 * a wait tells it. Each agent's operations complete in order. */
#ifndef PTX_EXEC_CHECKS_RACE_ASYNC_H
#define PTX_EXEC_CHECKS_RACE_ASYNC_H

#include "exec/checks/race/state.h"

void race_follow_async(exec_warp *warp, const exec_async_event *event);

void race_follow_mbarrier(exec_warp *warp, const exec_mbarrier_event *event);

void race_clear_mbarriers(race_views *views, race_cluster *cluster);

#endif
