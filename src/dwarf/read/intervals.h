/* Which of many ranges an address lies in. A zeroed map is empty; value 0 means none. */
#ifndef PTX_DWARF_READ_INTERVALS_H
#define PTX_DWARF_READ_INTERVALS_H

#include "support/vector.h"

typedef struct interval {
    uint64_t start, end;
    uint32_t value;
} interval;

typedef struct boundary {
    uint64_t address;
    uint32_t value; /* from there on */
} boundary;

typedef struct interval_map {
    VECTOR(interval) added;
    VECTOR(boundary) boundaries;
} interval_map;

/* An empty range is ignored. */
void intervals_add(arena *memory, interval_map *ranges, interval added);

/* Comes between the last addition and the first search. */
void intervals_finish(arena *memory, interval_map *ranges);

/* The value of the innermost range. Of equal ranges, that is the one added last. */
uint32_t intervals_find(const interval_map *ranges, uint64_t address);

#endif
