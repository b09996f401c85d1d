/* Which lines of two listings are the same, under one renaming of their private names. */
#ifndef PTX_INSPECT_MATCHING_H
#define PTX_INSPECT_MATCHING_H

#include <ptx/diff.h>

#include "inspect/diff/listing.h"

enum {
    SIDE_COUNT = 2
};

/* Each entry is 1 + an index on the other side, or 0. Paired lines keep their order, have one
 * shape, and mention paired names. */
typedef struct matching {
    uint32_t *lines;             /* by old line */
    uint32_t *names[SIDE_COUNT]; /* by ptx_diff_side and name */
    size_t paired_lines;
} matching;

/* Pairs all lines if any renaming does. Otherwise it pairs as many as it finds. */
matching match_listings(arena *memory, const listing *const sides[SIDE_COUNT]);

#endif
