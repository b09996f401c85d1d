/* Finding a long common subsequence of two lists of keys, in near-linear time. */
#ifndef PTX_INSPECT_ALIGN_H
#define PTX_INSPECT_ALIGN_H

#include "support/arena.h"

typedef struct key_list {
    const uint64_t *keys;
    uint32_t count;
} key_list;

/* `partners` holds 1 + the new index of each old key that has a partner, and rises. This pairs
 * equal keys in the gaps between the pairs that it has already. The result is the longest possible
 * unless a gap has hundreds of differences. */
void align_keys(arena *memory, key_list old_keys, key_list new_keys, uint32_t *partners);

#endif
