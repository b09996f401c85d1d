#include "exec/async/spots.h"

#include <inttypes.h>

#include "exec/device/wording.h"
#include "exec/machine/report.h"

exec_finder exec_finder_for(const exec_operand *address)
{
    const exec_access access = exec_access_of(address);

    return (exec_finder){.space =
                             access.space == ISA_SPACE_GLOBAL ? access.space : ISA_SPACE_SHARED,
                         .direction = access.direction,
                         .alignment = access.alignment};
}

void exec_find_place_for(exec_warp *warp, exec_finder *finder, unsigned lane, uint64_t address,
                         uint64_t bytes)
{
    const exec_access access = {.space = finder->space,
                                .direction = finder->direction,
                                .bytes = bytes,
                                .alignment = finder->alignment,
                                .is_unobserved = true};

    exec_locate_one(warp, &access, lane, address);
    finder->place = exec_place_at(warp, lane, exec_generic(finder->space, address));
}

uint64_t exec_shared_address(exec_warp *warp, const exec_operand *address, unsigned lane)
{
    const uint64_t generic =
        exec_generic(address->description->space, exec_address(warp, address, lane));

    if (exec_space_at(generic) != ISA_SPACE_SHARED)
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "'%s' needs an address in shared memory, which 0x%" PRIx64 " is not",
                   exec_spelling(warp->op)->text, generic);
    return (uint32_t)generic;
}

uint64_t exec_peer_address(exec_warp *warp, unsigned lane, uint64_t address, uint32_t rank)
{
    const uint32_t size = warp->launch->cluster_size;

    if (rank >= size)
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "there is no block of rank %" PRIu32 " in a cluster of %" PRIu32 " block%s",
                   rank, size, exec_plural(size));
    return exec_in_block(address, rank);
}
