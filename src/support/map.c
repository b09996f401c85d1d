#include "support/map.h"

#include <string.h>

enum {
    FIRST_CAPACITY = 16,
    /* Keys are often ids that come in order, so this many in a row get neighbouring entries. */
    NEIGHBOURS = 8,
    PROBE_STEP = NEIGHBOURS + 1 /* odd, so that it reaches every entry */
};

typedef struct map_entry {
    uint64_t key;
    uint32_t value;
    bool used;
} map_entry;

static map_entry *find(const map *table, uint64_t key)
{
    const size_t mask = table->capacity - 1;
    size_t index = (size_t)(hash_mix(0, key / NEIGHBOURS) + key % NEIGHBOURS) & mask;

    while (table->entries[index].used && table->entries[index].key != key)
        index = (index + PROBE_STEP) & mask;
    return &table->entries[index];
}

static bool has_room(const map *table, size_t count)
{
    return count * 3 <= table->capacity * 2;
}

void map_reserve(arena *memory, map *table, size_t count)
{
    map grown = {.count = table->count, .capacity = FIRST_CAPACITY};

    if (has_room(table, count))
        return;
    while (!has_room(&grown, count))
        grown.capacity *= 2;
    grown.entries = arena_resize(memory, NULL, grown.capacity, sizeof(map_entry));
    memset(grown.entries, 0, grown.capacity * sizeof(map_entry));
    for (size_t index = 0; index < table->capacity; index++) {
        if (table->entries[index].used)
            *find(&grown, table->entries[index].key) = table->entries[index];
    }
    arena_release(table->entries);
    *table = grown;
}

uint32_t map_get(const map *table, uint64_t key)
{
    return table->capacity ? find(table, key)->value : 0;
}

uint32_t *map_slot(arena *memory, map *table, uint64_t key)
{
    if (!has_room(table, table->count + 1))
        map_reserve(memory, table, table->count + 1);
    map_entry *entry = find(table, key);
    if (!entry->used) {
        *entry = (map_entry){.key = key, .used = true};
        table->count++;
    }
    return &entry->value;
}

void map_clear(map *table)
{
    arena_release(table->entries);
    *table = (map){0};
}
