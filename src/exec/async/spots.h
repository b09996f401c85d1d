/* Finds and checks the memory of an operation that touches it later. */
#ifndef PTX_EXEC_ASYNC_SPOTS_H
#define PTX_EXEC_ASYNC_SPOTS_H

#include "exec/machine/access.h"

/* One side of an operation. Its `space` is the global or the shared one. */
typedef struct exec_finder {
    isa_space space;
    exec_direction direction;
    uint64_t alignment;
    exec_place place; /* of the latest spot, which mostly holds the next too */
} exec_finder;

exec_finder exec_finder_for(const exec_operand *address);

void exec_find_place_for(exec_warp *warp, exec_finder *finder, unsigned lane, uint64_t address,
                         uint64_t bytes);

/* Stops the launch if the address is bad. Observers are not told. */
static inline exec_spot exec_find_spot(exec_warp *warp, exec_finder *finder, unsigned lane,
                                       uint64_t address, uint64_t bytes)
{
    const uint64_t generic = exec_generic(finder->space, address);
    const exec_place *place = &finder->place;

    if (!place->region || !exec_fits(generic - place->start, bytes, place->region->size) ||
        generic & (finder->alignment - 1))
        exec_find_place_for(warp, finder, lane, address, bytes);
    return (exec_spot){place->region, place->block, generic - place->start};
}

/* The address of an operand that must lie in shared memory, in that space. */
uint64_t exec_shared_address(exec_warp *warp, const exec_operand *address, unsigned lane);

/* The same offset in the shared memory of the cluster's block `rank`, which must exist. */
uint64_t exec_peer_address(exec_warp *warp, unsigned lane, uint64_t address, uint32_t rank);

#endif
