/* The difference between two listings. */
#ifndef PTX_INSPECT_DIFF_PART_H
#define PTX_INSPECT_DIFF_PART_H

#include "inspect/diff/matching.h"

struct ptx_diff_line {
    const char *text;
    ptx_node nodes[SIDE_COUNT];
    uint32_t numbers[SIDE_COUNT];
};

struct ptx_diff_part {
    ptx_node nodes[SIDE_COUNT];
    VECTOR(ptx_diff_line) lines;
};

/* The part lives in `memory`. It has no lines if the listings are the same program. */
ptx_diff_part diff_listings(arena *memory, const listing *old, const listing *new);

#endif
