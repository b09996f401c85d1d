/* A hash table from 64-bit keys to 32-bit values. A zeroed map is empty; value 0 means absent. */
#ifndef PTX_SUPPORT_MAP_H
#define PTX_SUPPORT_MAP_H

#include "support/arena.h"

typedef struct map {
    struct map_entry *entries;
    size_t count, capacity;
} map;

uint32_t map_get(const map *table, uint64_t key);

/* The key's value, which is 0 if the key is new. The pointer lasts until the next map_slot(). */
uint32_t *map_slot(arena *memory, map *table, uint64_t key);

/* Makes room for `count` keys in all. */
void map_reserve(arena *memory, map *table, size_t count);

/* Empties the map and releases its memory. */
void map_clear(map *table);

static inline uint64_t map_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* Folds `value` into `hash`, so that every bit of both reaches the low bits of the result. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return hash ^ hash >> 32;
}

static inline uint64_t hash_mix_text(uint64_t hash, const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++)
        hash = hash_mix(hash, (unsigned char)text[at]);
    return hash;
}

#endif
