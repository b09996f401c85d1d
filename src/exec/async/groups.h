/* Operations that their thread commits in groups, and completes by waiting for those. A `kind` is
 * that of `cp.async`, of bulk copies or of `wgmma`. */
#ifndef PTX_EXEC_ASYNC_GROUPS_H
#define PTX_EXEC_ASYNC_GROUPS_H

#include "exec/async/operation.h"

void exec_issue_in_group(exec_async *async, isa_completion kind);

void exec_commit_group(exec_warp *warp, exec_lanes lanes, isa_completion kind);

/* Whether a wait that leaves the latest `pending` groups would cover anything. */
bool exec_has_groups_due(const exec_warp *warp, isa_completion kind, uint32_t pending);

typedef struct exec_group_wait {
    isa_completion kind;
    exec_lanes lanes;
    uint32_t pending;
    bool is_for_reads;
    exec_warp *witnesses; /* the warps that learn of the completion, which follow each other */
    uint32_t witness_count;
} exec_group_wait;

void exec_wait_for_groups(exec_warp *warp, const exec_group_wait *wait);

/* Makes an arrival follow all `cp.async` that its lanes have not waited for. */
void exec_follow_copies(exec_async *arrival);

/* Performs all that the warp has in flight. It must still wait for that. */
void exec_perform_groups(exec_warp *warp);

/* The same, and forgets it. */
void exec_end_groups(exec_warp *warp);

#endif
