#include "exec/checks/race/shadow.h"

#include <sched.h>

typedef struct race_shadow {
    uint64_t line_count;
    race_page *_Atomic pages[];
} race_shadow;

void race_lock(const exec_warp *warp, atomic_bool *lock)
{
    while (atomic_exchange_explicit(lock, true, memory_order_acquire)) {
        arena_require(warp->worker->memory, warp->launch->status);
        sched_yield();
    }
}

static race_shadow *shadow_of(exec_warp *warp, const exec_region *region)
{
    exec_trace *trace = region->trace;
    atomic_bool *lock = &race_of_warp(warp)->launch->shadows_lock;
    const uint64_t lines = (region->size + RACE_LINE - 1) / RACE_LINE;

    if (atomic_load_explicit(&trace->stretch, memory_order_acquire) == warp->launch->stretch)
        return trace->shadow;
    race_lock(warp, lock);
    if (trace->stretch != warp->launch->stretch) {
        trace->shadow =
            arena_array(warp->worker->stretch_memory, 1,
                        sizeof(race_shadow) + (lines / RACE_PAGE_LINES + 1) * sizeof(race_page *));
        trace->shadow->line_count = lines;
        trace->stretch = warp->launch->stretch;
    }
    race_unlock(lock);
    return trace->shadow;
}

race_page *race_page_at(exec_warp *warp, const exec_region *region, uint64_t line)
{
    race_shadow *shadow = shadow_of(warp, region);
    race_page *_Atomic *slot = &shadow->pages[line / RACE_PAGE_LINES];
    race_page *page = atomic_load_explicit(slot, memory_order_acquire);

    if (page)
        return page;

    race_page *made = arena_array(warp->worker->stretch_memory, 1,
                                  sizeof *made + exec_min(shadow->line_count, RACE_PAGE_LINES) *
                                                     sizeof(race_line));

    return atomic_compare_exchange_strong(slot, &page, made) ? made : page;
}

static void empty(race_list *list)
{
    *list = (race_list){.records = list->records, .order = list->order};
}

void race_clear_shared(race_block *block)
{
    block->postponed.count = 0;
    while (block->used_lines.count > 0) {
        race_line *line = VECTOR_POP(&block->used_lines);

        empty(&line->reads);
        empty(&line->others);
    }
}
