/* A check meets one fault again and again: in every thread, in every round of a loop, in each copy
 * that the compiler unrolled, and in every launch. It is reported once. */
#ifndef PTX_EXEC_CHECKS_ONCE_H
#define PTX_EXEC_CHECKS_ONCE_H

#include "exec/machine/report.h"

/* Whether the pair is new to `seen`, which is a worker's. This spares it the wording of a finding.
 */
static inline bool exec_is_new_pair(const exec_warp *warp, map *seen, const exec_op *a,
                                    const exec_op *b)
{
    uint32_t *count = map_slot(warp->worker->memory, seen, map_pair(a->number, b->number));
    const bool is_new = *count == 0;

    *count = 1;
    return is_new;
}

/* False if the device has had a finding of that kind about the same source lines: its
 * own and that of its first note, in either order. */
bool exec_is_first_of_its_kind(exec_launch *launch, const ptx_run_finding *finding);

static inline void exec_report_once(exec_warp *warp, const ptx_run_finding *finding)
{
    if (exec_is_first_of_its_kind(warp->launch, finding))
        exec_report(warp, finding);
}

#endif
