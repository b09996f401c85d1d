/* PTX ISA, "Conflict and Data-races": each access against the earlier ones to its bytes. */
#ifndef PTX_EXEC_CHECKS_RACE_CONFLICTS_H
#define PTX_EXEC_CHECKS_RACE_CONFLICTS_H

#include "exec/checks/race/state.h"

/* What the running op does to one line. */
typedef struct race_access {
    exec_warp *warp;
    race_record record;
    const exec_region *region;
    exec_block *owner; /* of shared memory */
    uint64_t line;
    const exec_touch *store; /* if it stores registers */
    bool is_in_async_proxy;
} race_access;

/* Where the region starts among the bytes that lines count. */
static inline uint64_t race_origin(const race_access *access)
{
    return access->owner ? access->region->offset : 0;
}

/* Reports what in the list races with the access. */
void race_compare(const race_access *access, const race_list *list);

/* Reports the lanes of a store that give the same bytes different values. */
void race_compare_lanes(const race_access *access);

/* Reports what other blocks have done to the block's shared memory, unknown to its threads. */
void race_compare_exit(exec_warp *warp);

/* Writes the bytes of a store now. */
void race_store_early(const race_access *access);

#endif
