/* PTX ISA, "Release and Acquire Patterns": order through strong accesses and fences. */
#ifndef PTX_EXEC_CHECKS_RACE_PATTERNS_H
#define PTX_EXEC_CHECKS_RACE_PATTERNS_H

#include "exec/checks/race/state.h"

/* For a strong access, after it has been recorded. */
void race_communicate(exec_warp *warp, const exec_touch *touch);

void race_fence(exec_warp *warp, const exec_op *op, exec_lanes lanes);

/* Both sides of a barrier or an mbarrier. With `.relaxed` they pass on only what fences do. */
void race_release_by(race_warp *self, const exec_op *op, exec_lanes lanes, race_view *view);
void race_acquire_by(race_warp *self, const exec_op *op, exec_lanes lanes, race_view view);

void race_clear_mailboxes(race_views *views, race_mailboxes *mailboxes);
void race_clear_fences(race_warp *self);

#endif
