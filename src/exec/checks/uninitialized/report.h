/* The wording of a gap that has made a difference. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_REPORT_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_REPORT_H

#include "exec/checks/uninitialized/state.h"

typedef enum gap_use {
    GAP_DECIDES_BRANCH,
    GAP_DECIDES_GUARD,
    GAP_DECIDES_ADDRESS,
    GAP_DECIDES_THREADS,
    GAP_REACHES_GLOBAL
} gap_use;

/* `op` is mostly the running one. */
void gap_report(exec_warp *warp, const exec_op *op, unsigned lane, gap_use use,
                const gap_origin *origin);

/* Hands the device the findings that have been held back. */
void gap_report_held(exec_launch *launch);

#endif
