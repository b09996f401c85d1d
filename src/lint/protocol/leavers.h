/* Blocks of a cluster that return early, while a peer goes on to touch their shared memory. A
 * barrier after that access is of no use, as it does not wait for threads that have exited. Also
 * blocks that skip the barrier which would tell them that their peers have started. */
#ifndef PTX_LINT_PROTOCOL_LEAVERS_H
#define PTX_LINT_PROTOCOL_LEAVERS_H

#include "lint/protocol/ranks.h"

typedef struct lint_leaver {
    uint32_t access;
    uint32_t rank, peer_rank; /* of the block that leaves, and of the one that makes the access */
    uint32_t decider;         /* the instruction at which the two part */
    bool is_early;            /* block `rank` does not leave, but may not have started */
} lint_leaver;

typedef VECTOR(lint_leaver) lint_leavers;

/* One for each access, of those that `mappings` from lint_find_peer_accesses() has. `may_wait`
 * marks the instructions besides cluster barriers at which a block may stay for its peers. */
lint_leavers lint_find_leavers(flow_function *flow, lint_cluster cluster, const uint32_t *mappings,
                               const bool *may_wait);

#endif
