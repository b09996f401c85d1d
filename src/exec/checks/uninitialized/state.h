/* A gap is the part of a value that nothing wrote. It travels with the value, bit by bit, and is a
 * fault only where it makes a difference. Most warps have none, and their ops are not watched. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_STATE_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_STATE_H

#include "exec/machine/observer.h"

typedef enum gap_kind {
    GAP_IN_MEMORY,
    GAP_IN_REGISTER,
    GAP_FROM_SHUFFLE /* of a lane that took no part */
} gap_kind;

/* Where a gap was first read. */
typedef struct gap_origin {
    const exec_op *op; /* NULL for a register that has not been read yet */
    const exec_region *region;
    uint64_t detail; /* the offset there, the register's number or the lane */
    uint16_t thread;
    uint8_t kind; /* a gap_kind */
    /* It may be the padding of a structure, which is copied with the rest: it has only been moved,
     * and was read along with written bytes or from a register that is never written. */
    bool may_be_padding;
} gap_origin;

typedef struct gap {
    uint64_t bits; /* with none, `origin` means nothing */
    gap_origin origin;
} gap;

/* The gaps of a slot that has some. */
typedef struct gap_slot {
    exec_slot slot;
    exec_lanes lanes;
    uint32_t index;        /* in its frame's list */
    struct gap_slot *next; /* in its bucket, or among the spare ones */
    gap of[EXEC_LANES];
} gap_slot;

/* Beside a block's shared memory or a frame's variables. */
typedef struct gap_plane {
    uint8_t *written; /* as in exec_region */
    size_t size;
    /* For each 4 bytes to which a gap was stored: 1 + an index in `origins`. NULL until then. */
    uint8_t *origin_numbers;
    VECTOR(gap_origin) origins;
} gap_plane;

typedef struct gap_frame {
    VECTOR(gap_slot *) slots;
    gap_slot **buckets; /* NULL until there is a gap */
    gap_plane plane;
    exec_lanes forked;     /* see forks.h */
    const exec_op **joins; /* by lane, for those; NULL until there are any */
} gap_frame;

typedef struct gap_block {
    gap_plane plane;
    uint32_t *missing; /* for each of the launch's shared regions: its bytes that have a gap */
} gap_block;

typedef struct gap_warp {
    uint32_t slot_count; /* in all its frames */
} gap_warp;

typedef struct gap_worker {
    gap_slot *spare_slots;
    exec_warp *trial; /* has registers of its own, to try an op on */
    map reported;
} gap_worker;

static inline gap_frame *gap_frame_of(const exec_frame *frame)
{
    return frame->observed[EXEC_UNINITIALIZED_CHECK];
}

static inline gap_worker *gap_worker_of(const exec_warp *warp)
{
    return warp->worker->observed[EXEC_UNINITIALIZED_CHECK];
}

static inline bool gap_is_arithmetic(const exec_op *op)
{
    return op->is_helper || op->form->is_arithmetic;
}

/* A mask of the low `bytes` bytes, of which there are at most 8. */
static inline uint64_t gap_mask(uint64_t bytes)
{
    return bytes >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * bytes) - 1;
}

static inline uint64_t gap_cell_mask(exec_cell cell)
{
    return cell == EXEC_PREDICATE ? 1 : gap_mask(cell);
}

#endif
