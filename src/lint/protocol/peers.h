/* Accesses to the shared memory of other blocks of the cluster. */
#ifndef PTX_LINT_PROTOCOL_PEERS_H
#define PTX_LINT_PROTOCOL_PEERS_H

#include "analysis/function.h"

/* By instruction: a `mapa` that one of its addresses comes from, or NO_INDEX. One that maps to
 * `%cluster_ctarank`, the block itself, does not count. */
const uint32_t *lint_find_peer_accesses(flow_function *flow);

#endif
