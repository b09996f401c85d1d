#include "exec/machine/exit.h"

#include "exec/machine/barrier.h"
#include "exec/machine/cluster_barrier.h"
#include "exec/machine/frames.h"
#include "exec/machine/observer.h"
#include "exec/machine/strands.h"

static void retry_warpgroup(const exec_warp *ended)
{
    const uint32_t first = ended->index - ended->index % EXEC_WARPGROUP;

    for (uint32_t i = first; i < exec_min(first + EXEC_WARPGROUP, ended->launch->warps); i++) {
        exec_warp *warp = &ended->block->warps[i];

        /* All of a warp's lanes wait for its warpgroup together. */
        if (warp->strand_count > 0 && warp->strands->wait && warp->strands->wait->is_for_warpgroup)
            exec_retry(warp, warp->live);
    }
}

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
    if (hopeful)
        exec_retry(warp, hopeful);
    exec_leave_cluster(warp, lanes);
    if (warp->live)
        return;
    block->live_warps--;
    block->cluster->live_blocks -= block->live_warps == 0;
    exec_review_barriers(warp);
    if (block->cluster->async_count > 0) /* else none waits for a product */
        retry_warpgroup(warp);
}
