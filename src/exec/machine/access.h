/* From a kernel's addresses to the host's bytes. Every access goes through here. */
#ifndef PTX_EXEC_MACHINE_ACCESS_H
#define PTX_EXEC_MACHINE_ACCESS_H

#include "exec/machine/observer.h"

/* What each lane is about to do at its address. */
typedef struct exec_access {
    isa_space space; /* of the addresses */
    exec_direction direction;
    uint64_t bytes;
    uint64_t alignment; /* a power of two */
    /* Only checks and finds the bytes, as for an operation that takes place later. */
    bool is_unobserved;
} exec_access;

/* Sets data[lane] to where the host holds the bytes at addresses[lane], and tells the observers.
 * Stops the launch if an address is bad. Global memory stays there until the launch ends, and
 * shared memory until the cluster does. */
void exec_locate(exec_warp *warp, const exec_access *access, exec_lanes lanes,
                 const uint64_t addresses[EXEC_LANES], uint8_t *data[EXEC_LANES]);

/* The same for one lane. */
uint8_t *exec_locate_one(exec_warp *warp, const exec_access *access, unsigned lane,
                         uint64_t address);

/* The same for an address operand, with all that its description says. */
void exec_locate_operand(exec_warp *warp, const exec_operand *operand, exec_lanes lanes,
                         uint8_t *data[EXEC_LANES]);

/* What the description says that an address operand does. */
exec_access exec_access_of(const exec_operand *operand);

/* An address in a space as a generic one. */
static inline uint64_t exec_generic(isa_space space, uint64_t address)
{
    if (space == ISA_SPACE_PARAM && (uint32_t)address >= EXEC_LOCAL_START)
        space = ISA_SPACE_LOCAL;
    return exec_window(space) ? exec_window(space) + (uint32_t)address : address;
}

/* The live region that holds a generic address for a lane of `frame`, or else the nearest one in
 * its space; perhaps none. It reports nothing. */
exec_place exec_find_place(exec_warp *warp, exec_frame *frame, unsigned lane, uint64_t address);

/* Whether the place allows the access at a generic address, alignment aside. */
static inline bool exec_place_allows(const exec_place *place, const exec_access *access,
                                     uint64_t address)
{
    const exec_region *region = place->region;

    return region && exec_fits(address - place->start, access->bytes, region->size) &&
           !atomic_load_explicit(&region->is_freed, memory_order_relaxed) &&
           !(region->is_read_only && (access->direction & EXEC_WRITE)) &&
           !(place->frame && access->direction == EXEC_UPDATE) &&
           (access->space != ISA_SPACE_GLOBAL || region->space == ISA_SPACE_GLOBAL ||
            region->space == ISA_SPACE_CONST);
}

/* exec_find_place() for the running op, which mostly touches the region that it touched last. */
exec_place exec_find_and_remember(exec_warp *warp, unsigned lane, uint64_t address);

static inline exec_place exec_place_at(exec_warp *warp, unsigned lane, uint64_t address)
{
    const exec_region *recent = warp->worker->recent_regions[warp->op->number];

    if (!recent || address - recent->start >= recent->size)
        return exec_find_and_remember(warp, lane, address);
    if (recent->bytes)
        return (exec_place){.region = recent, .start = recent->start, .bytes = recent->bytes};
    return (exec_place){.region = recent,
                        .start = recent->start,
                        .bytes = warp->block->shared + recent->offset,
                        .block = warp->block};
}

/* Other workers may be writing the bytes. */
uint64_t exec_hash_bytes(const uint8_t *bytes, uint64_t size);

/* For a system call: the bytes at a generic address, of any alignment. */
static inline uint8_t *exec_bytes_at(exec_warp *warp, unsigned lane, uint64_t address,
                                     uint64_t size, exec_direction direction)
{
    const exec_access access = {.direction = direction, .bytes = size, .alignment = 1};

    return exec_locate_one(warp, &access, lane, address);
}

#endif
