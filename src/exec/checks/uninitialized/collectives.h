/* How gaps pass between the lanes of a warp. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_COLLECTIVES_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_COLLECTIVES_H

#include "exec/checks/uninitialized/state.h"
#include "exec/machine/meeting.h"

/* Before the meeting's lanes do the running op. */
void gap_exchange(exec_warp *warp, const exec_meeting *meeting);

#endif
