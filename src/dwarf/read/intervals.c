#include "dwarf/read/intervals.h"

void intervals_add(arena *memory, interval_map *ranges, interval added)
{
    if (added.start < added.end)
        VECTOR_PUSH(memory, &ranges->added, added);
}

static int compare_outermost_first(const void *left, const void *right)
{
    const interval *a = left, *b = right;

    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

/* A boundary at or before the last one takes its place. */
static void add_boundary(arena *memory, interval_map *ranges, uint64_t address, uint32_t value)
{
    if (ranges->boundaries.count > 0 && address <= VECTOR_LAST(&ranges->boundaries).address)
        VECTOR_LAST(&ranges->boundaries).value = value;
    else
        VECTOR_PUSH(memory, &ranges->boundaries, (boundary){address, value});
}

void intervals_finish(arena *memory, interval_map *ranges)
{
    interval *items = ranges->added.items;
    const size_t count = ranges->added.count;
    size_t open = 0; /* the items already passed make room for a stack of the open ones */

    sort_items(memory, items, count, sizeof *items, compare_outermost_first);
    for (size_t next = 0; next <= count; next++) {
        for (; open > 0 && (next == count || items[open - 1].end <= items[next].start); open--)
            add_boundary(memory, ranges, items[open - 1].end, open > 1 ? items[open - 2].value : 0);
        if (next < count) {
            add_boundary(memory, ranges, items[next].start, items[next].value);
            items[open++] = items[next];
        }
    }
    arena_release(items);
    *ranges = (interval_map){.boundaries = ranges->boundaries};
}

uint32_t intervals_find(const interval_map *ranges, uint64_t address)
{
    size_t low = 0, high = ranges->boundaries.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (ranges->boundaries.items[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? ranges->boundaries.items[low - 1].value : 0;
}
