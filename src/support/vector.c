#include "support/vector.h"

#include <string.h>

void *vector_grow(arena *memory, void *items, size_t *capacity, size_t needed, size_t item_size)
{
    size_t grown = *capacity < 8 ? 16 : *capacity * 2;

    if (grown < needed)
        grown = needed;
    items = arena_resize(memory, items, grown, item_size);
    *capacity = grown;
    return items;
}

void *vector_trim(arena *memory, void *items, size_t *capacity, size_t count, size_t item_size)
{
    const size_t worth_trimming = 65536;

    if ((*capacity - count) * item_size < worth_trimming)
        return items;
    items = arena_resize(memory, items, count, item_size);
    *capacity = count;
    return items;
}

/* Merges two sorted neighbouring runs in place, with the first one set aside in `spare`. */
static void merge(char *start, char *middle, const char *end, char *spare, size_t item_size,
                  int (*compare)(const void *, const void *))
{
    const char *left = memcpy(spare, start, (size_t)(middle - start));
    const char *const left_end = spare + (middle - start);
    const char *right = middle;

    for (char *out = start; left < left_end; out += item_size) {
        const char **from = right < end && compare(right, left) < 0 ? &right : &left;
        memcpy(out, *from, item_size);
        *from += item_size;
    }
}

void sort_items(arena *memory, void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *))
{
    const size_t total = count * item_size;
    char *spare = NULL;

    for (size_t run = item_size; run < total; run *= 2) {
        for (size_t at = 0; at + run < total; at += 2 * run) {
            char *const start = (char *)items + at;
            if (compare(start + run - item_size, start + run) <= 0)
                continue;
            if (!spare)
                spare = arena_resize(memory, NULL, count, item_size);
            merge(start, start + run, start + (total - at < 2 * run ? total - at : 2 * run), spare,
                  item_size, compare);
        }
    }
    arena_release(spare);
}
