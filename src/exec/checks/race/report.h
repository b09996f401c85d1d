/* The wording of a race. */
#ifndef PTX_EXEC_CHECKS_RACE_REPORT_H
#define PTX_EXEC_CHECKS_RACE_REPORT_H

#include "exec/checks/race/state.h"

/* An access that the running op makes, and an earlier one. */
typedef struct race_pair {
    const race_record *later, *earlier;
    unsigned later_lane, earlier_lane;
    const exec_region *region;
    uint64_t offset;        /* of a byte that both touch */
    bool lacks_proxy_fence; /* and nothing else */
} race_pair;

void race_report(exec_warp *warp, const race_pair *pair);

/* An access to the shared memory of the block with that rank, which need not wait for it. */
void race_report_early_exit(exec_warp *warp, const race_record *access, unsigned lane,
                            uint32_t rank);

#endif
