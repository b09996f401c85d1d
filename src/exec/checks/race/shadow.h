/* Where the history of each line of memory is kept. */
#ifndef PTX_EXEC_CHECKS_RACE_SHADOW_H
#define PTX_EXEC_CHECKS_RACE_SHADOW_H

#include "exec/checks/race/state.h"

enum {
    RACE_PAGE_LINES = 32
};

/* Of an allocation. Workers take turns at one. */
typedef struct race_page {
    atomic_bool lock;
    race_line lines[];
} race_page;

/* Made when it is first asked for, so only what a kernel touches costs memory. */
race_page *race_page_at(exec_warp *warp, const exec_region *region, uint64_t line);

/* A worker that fails while it holds a lock ends the launch, and so the wait. */
void race_lock(const exec_warp *warp, atomic_bool *lock);

static inline void race_unlock(atomic_bool *lock)
{
    atomic_store_explicit(lock, false, memory_order_release);
}

/* Lines of shared memory count from the start of the block's, not of a variable. */
static inline race_line *race_shared_line(const exec_warp *warp, race_block *block, uint64_t number)
{
    race_line *line = &block->lines[number];

    if (line->reads.count == 0 && line->others.count == 0)
        VECTOR_PUSH(warp->worker->memory, &block->used_lines, line);
    return line;
}

/* For when all that has happened to the block's shared memory is before all that will. */
void race_clear_shared(race_block *block);

#endif
