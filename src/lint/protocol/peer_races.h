/* The part of `missing-barrier` that is about the blocks of a cluster. */
#ifndef PTX_LINT_PROTOCOL_PEER_RACES_H
#define PTX_LINT_PROTOCOL_PEER_RACES_H

#include "lint/lint.h"

/* Reports accesses to the same bytes of a block's shared memory, by that block and by a peer, with
 * no cluster barrier between. */
void lint_check_peer_races(lint_context *lint);

#endif
