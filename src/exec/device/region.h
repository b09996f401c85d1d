/* The device's address space. All that a kernel can touch is a region in it, and regions lie far
 * apart, so that an access that leaves one does not land in the next. */
#ifndef PTX_EXEC_DEVICE_REGION_H
#define PTX_EXEC_DEVICE_REGION_H

#include <ptx/run_memory.h>

#include "isa/type.h"

/* Generic addresses. Linux gives a process none of these, so they never collide with the host's
 * pointers that managed and mapped memory keep. */
#define EXEC_GLOBAL_START UINT64_C(0x200000000000)
#define EXEC_HEAP_START UINT64_C(0x380000000000)
#define EXEC_CONST_WINDOW UINT64_C(0x400000000000)
#define EXEC_SHARED_WINDOW UINT64_C(0x410000000000)
#define EXEC_LOCAL_WINDOW UINT64_C(0x420000000000)
#define EXEC_PARAM_WINDOW UINT64_C(0x430000000000)
#define EXEC_CODE_START UINT64_C(0x440000000000)
#define EXEC_DEVICE_END UINT64_C(0x480000000000)
#define EXEC_WINDOW_SIZE (UINT64_C(1) << 32)

/* Addresses within a window. */
enum {
    EXEC_PARAM_START = 0x1000,
    /* Above all kernel parameters, as `ld.param` also reads those of functions, which are local. */
    EXEC_LOCAL_START = 0x100000,
    EXEC_RESERVED_SHARED_START = 0x100, /* what cooperative groups may use, up to: */
    EXEC_SHARED_START = 0x400,
    EXEC_SHARED_END = 0x40000, /* as far as a matrix descriptor reaches */
    /* Above these bits, a shared address has 0 for the thread's own block, or 1 + a block's rank in
     * the cluster. */
    EXEC_SHARED_BITS = 24
};

/* Those who keep state beside the machine's. See machine/observer.h. */
typedef enum exec_observer_id {
    EXEC_RACE_CHECK,
    EXEC_UNINITIALIZED_CHECK,
    EXEC_SYNC_CHECK,
    EXEC_ACCUMULATOR_CHECK,
    EXEC_PROFILER,
    EXEC_DEBUGGER,
    EXEC_OBSERVER_COUNT
} exec_observer_id;

/* Where the race check keeps the accesses to an allocation, for one stretch of a launch. */
typedef struct exec_trace {
    _Atomic uint64_t stretch; /* its number, or 0 */
    struct race_shadow *shadow;
} exec_trace;

/* An allocation or a variable. */
typedef struct exec_region {
    uint64_t start; /* a generic address; for a local variable, from the base of its frame */
    uint64_t size;
    uint8_t *bytes;  /* NULL if it is shared or local; then: */
    uint32_t offset; /* in a block's shared memory, or in one lane's part of a frame */
    /* For each of `bytes`, the bits that something has written. NULL if all count as written. */
    uint8_t *written;
    exec_trace *trace; /* NULL unless it is an allocation */
    isa_space space;
    const char *name;         /* or NULL */
    ptx_run_memory_kind kind; /* in the global and constant spaces */
    bool is_read_only;
    _Atomic bool is_freed;
} exec_region;

/* Whether the host can write it without a call of the device. Accepts NULL. */
static inline bool exec_is_hosts(const exec_region *global)
{
    return global && !ptx_run_is_device_address(global->start);
}

/* What an address in the space adds to become a generic one. */
static inline uint64_t exec_window(isa_space space)
{
    switch (space) {
    case ISA_SPACE_CONST:
        return EXEC_CONST_WINDOW;
    case ISA_SPACE_SHARED:
        return EXEC_SHARED_WINDOW;
    case ISA_SPACE_LOCAL:
        return EXEC_LOCAL_WINDOW;
    case ISA_SPACE_PARAM:
        return EXEC_PARAM_WINDOW;
    default:
        return 0;
    }
}

/* The space that a generic address lies in. */
static inline isa_space exec_space_at(uint64_t address)
{
    switch (address & ~(EXEC_WINDOW_SIZE - 1)) {
    case EXEC_CONST_WINDOW:
        return ISA_SPACE_CONST;
    case EXEC_SHARED_WINDOW:
        return ISA_SPACE_SHARED;
    case EXEC_LOCAL_WINDOW:
        return ISA_SPACE_LOCAL;
    case EXEC_PARAM_WINDOW:
        return ISA_SPACE_PARAM;
    default:
        return ISA_SPACE_GLOBAL;
    }
}

/* The shared address with the same offset in the cluster's block of that rank. */
static inline uint32_t exec_in_block(uint64_t address, uint32_t rank)
{
    const uint32_t last_owner = UINT32_MAX >> EXEC_SHARED_BITS;

    return (rank < last_owner ? rank + 1 : last_owner) << EXEC_SHARED_BITS |
           ((uint32_t)address & ((1U << EXEC_SHARED_BITS) - 1));
}

/* Whether `bytes` bytes at `offset` lie within `size`. An offset below the start has wrapped. */
static inline bool exec_fits(uint64_t offset, uint64_t bytes, uint64_t size)
{
    return offset <= size && bytes <= size - offset;
}

/* How far outside the region an address lies; 0 inside it and at its end. */
static inline uint64_t exec_distance(const exec_region *region, uint64_t address)
{
    if (address < region->start)
        return region->start - address;
    return address - region->start > region->size ? address - region->start - region->size : 0;
}

/* `alignment` is a power of two. */
static inline uint64_t exec_align(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint64_t exec_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t exec_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
