/* The gaps in a frame's registers. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_REGISTERS_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_REGISTERS_H

#include "exec/checks/uninitialized/state.h"

enum {
    GAP_BUCKET_BYTES = 64 /* of registers; only predicates lie closer */
};

/* NULL if it has none. */
static inline gap_slot *gap_find(const exec_frame *frame, exec_slot slot)
{
    const gap_frame *gaps = gap_frame_of(frame);
    gap_slot *found = gaps->buckets ? gaps->buckets[slot / GAP_BUCKET_BYTES] : NULL;

    while (found && found->slot != slot)
        found = found->next;
    return found;
}

static inline exec_lanes gap_lanes(const exec_frame *frame, exec_slot slot)
{
    const gap_slot *found = gap_find(frame, slot);

    return found ? found->lanes : 0;
}

/* Those in which any element has a gap. */
exec_lanes gap_lanes_of(const exec_frame *frame, const exec_operand *operand);

/* As the running op reads it. */
gap gap_get(const exec_warp *warp, const exec_frame *frame, exec_slot slot, unsigned lane);

/* That of the first element that has one. */
gap gap_in_operand(const exec_warp *warp, const exec_operand *operand, unsigned lane);

void gap_set(exec_warp *warp, exec_frame *frame, exec_slot slot, unsigned lane, gap value);

void gap_fill(exec_warp *warp, exec_frame *frame, exec_slot slot, exec_lanes lanes);

/* Of all the frame's registers. */
void gap_fill_frame(exec_warp *warp, exec_frame *frame, exec_lanes lanes);

/* Of all that an op writes. */
void gap_fill_results(exec_warp *warp, exec_frame *frame, const exec_op *op, exec_lanes lanes);

/* Makes all that an op writes a gap from that origin. */
void gap_spoil_results(exec_warp *warp, exec_frame *frame, const exec_op *op, unsigned lane,
                       gap_origin origin);

#endif
