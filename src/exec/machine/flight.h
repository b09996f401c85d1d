/* An asynchronous operation from its issue on, as observers see it. async/ runs these. */
#ifndef PTX_EXEC_MACHINE_FLIGHT_H
#define PTX_EXEC_MACHINE_FLIGHT_H

#include "exec/machine/state.h"

/* A byte of global or shared memory. */
typedef struct exec_spot {
    const exec_region *region; /* NULL for none */
    exec_block *block;         /* that owns it, if it is shared */
    uint64_t offset;           /* in the region */
} exec_spot;

typedef struct exec_transfer {
    exec_spot to;   /* none if the bytes go to registers */
    exec_spot from; /* none for a fill, or for a value from registers */
    uint32_t bytes;
    uint32_t lane; /* of the thread that issued it */
} exec_transfer;

typedef struct exec_async exec_async;

/* Writes a transfer's bytes, where that is more than a copy. */
typedef void exec_landing(const exec_async *async, const exec_transfer *transfer,
                          const uint8_t *from);

/* What one op of one warp has started. A bulk copy has one for each block that it goes to, and for
 * each lane unless they store the same. These are used again, and keep what `observed` points to.
 */
struct exec_async {
    const exec_op *op;
    exec_warp *warp;
    exec_lanes lanes;
    uint64_t number; /* from 1 in its cluster, in the order of issue */
    isa_proxy proxy;
    bool reduces;                    /* it updates its destination atomically */
    VECTOR(exec_transfer) transfers; /* may be emptied once they are performed */
    exec_spot mbarrier;              /* that it signals, or none */
    void *observed[EXEC_OBSERVER_COUNT];

    exec_landing *land;     /* or NULL */
    uint32_t mode;          /* for that */
    uint16_t fill;          /* repeated by transfers that have no source */
    uint32_t counted_bytes; /* that it takes off its mbarrier's count */
    VECTOR(uint8_t) staged; /* if any, the bytes of all transfers, in place of their sources */

    /* The rest belongs to async/. */
    exec_lanes unperformed, unawaited;
    exec_lanes covered;            /* by a later `cp.async.mbarrier.arrive` */
    uint32_t groups[EXEC_LANES];   /* how many groups each lane had committed before it */
    VECTOR(exec_async *) followed; /* by such an arrival: the copies before it */
    uint32_t holders;              /* lists that it is in */
    bool is_wanted;                /* a thread has tested its mbarrier in vain */
    exec_async *next_free;
};

static inline uint8_t *exec_spot_bytes(exec_spot spot)
{
    return (spot.block ? spot.block->shared + spot.region->offset : spot.region->bytes) +
           spot.offset;
}

static inline exec_spot exec_spot_after(exec_spot spot, uint64_t bytes)
{
    spot.offset += spot.region ? bytes : 0;
    return spot;
}

static inline bool exec_is_same_spot(exec_spot a, exec_spot b)
{
    return a.region == b.region && a.block == b.block && a.offset == b.offset;
}

#endif
