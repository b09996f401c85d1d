#include "exec/machine/exit.h"

#include "exec/machine/barrier.h"
#include "exec/machine/frames.h"
#include "exec/machine/observer.h"
#include "exec/machine/strands.h"

void exec_exit(exec_warp *warp, exec_lanes lanes)
{
    exec_block *block = warp->block;
    exec_lanes hopeful = 0;

    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_EXIT, .op = warp->op, .lanes = lanes});
    exec_detach(warp, lanes);
    exec_progress(warp);
    for (exec_frame *frame = warp->frame; frame; frame = frame->caller)
        exec_leave(warp, frame, lanes);
    warp->live &= ~lanes;

    FOR_EACH_STRAND(strand, warp)
    hopeful |= strand->wait && strand->wait->is_for_lanes ? strand->lanes : 0;
    exec_retry(warp, hopeful);
    if (warp->live)
        return;
    block->live_warps--;
    block->cluster->live_blocks -= block->live_warps == 0;
    exec_review_barriers(warp);
}
