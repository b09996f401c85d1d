#include "exec/checks/uninitialized/registers.h"

#include "exec/machine/strands.h"

exec_lanes gap_lanes_of(const exec_frame *frame, const exec_operand *operand)
{
    exec_lanes lanes = 0;

    for (uint32_t i = 0; i < operand->count; i++)
        lanes |= gap_lanes(frame, operand->slots[i]);
    return lanes;
}

gap gap_get(const exec_warp *warp, const exec_frame *frame, exec_slot slot, unsigned lane)
{
    const gap_slot *found = gap_find(frame, slot);

    if (!found || !(found->lanes & exec_lane_bit(lane)))
        return (gap){0};

    gap value = found->of[lane];

    if (!value.origin.op && frame == warp->frame)
        value.origin.op = warp->op;
    return value;
}

gap gap_in_operand(const exec_warp *warp, const exec_operand *operand, unsigned lane)
{
    gap found = {0};

    for (uint32_t i = 0; !found.bits && i < operand->count; i++)
        found = gap_get(warp, warp->frame, operand->slots[i], lane);
    return found;
}

static void count_slots(exec_warp *warp, int change)
{
    gap_warp *self = warp->observed[EXEC_UNINITIALIZED_CHECK];

    self->slot_count += (uint32_t)change;
    if (!warp->is_watched && warp->lanes)
        exec_detach(warp, 0);
    warp->is_watched = self->slot_count > 0;
}

static gap_slot *add_slot(exec_warp *warp, exec_frame *frame, exec_slot slot)
{
    arena *memory = warp->worker->memory;
    gap_worker *worker = gap_worker_of(warp);
    gap_frame *gaps = gap_frame_of(frame);
    gap_slot *added = worker->spare_slots ? worker->spare_slots : ARENA_NEW(memory, gap_slot);

    worker->spare_slots = added->next;
    if (!gaps->buckets)
        gaps->buckets =
            ARENA_ARRAY(memory, gap_slot *, frame->function->register_bytes / GAP_BUCKET_BYTES + 1);
    added->slot = slot;
    added->lanes = 0;
    added->index = (uint32_t)gaps->slots.count;
    added->next = gaps->buckets[slot / GAP_BUCKET_BYTES];
    gaps->buckets[slot / GAP_BUCKET_BYTES] = added;
    VECTOR_PUSH(memory, &gaps->slots, added);
    count_slots(warp, 1);
    return added;
}

static void fill_slot(exec_warp *warp, gap_frame *gaps, gap_slot *filled, exec_lanes lanes)
{
    gap_slot **link = &gaps->buckets[filled->slot / GAP_BUCKET_BYTES];
    gap_worker *worker = gap_worker_of(warp);

    filled->lanes &= ~lanes;
    if (filled->lanes)
        return;
    while (*link != filled)
        link = &(*link)->next;
    *link = filled->next;

    gap_slot *last = VECTOR_POP(&gaps->slots);

    last->index = filled->index;
    gaps->slots.items[last->index] = last;
    filled->next = worker->spare_slots;
    worker->spare_slots = filled;
    count_slots(warp, -1);
}

void gap_fill(exec_warp *warp, exec_frame *frame, exec_slot slot, exec_lanes lanes)
{
    gap_slot *found = gap_find(frame, slot);

    if (found)
        fill_slot(warp, gap_frame_of(frame), found, lanes);
}

void gap_set(exec_warp *warp, exec_frame *frame, exec_slot slot, unsigned lane, gap value)
{
    if (!value.bits) {
        gap_fill(warp, frame, slot, exec_lane_bit(lane));
        return;
    }

    gap_slot *found = gap_find(frame, slot);

    if (!found)
        found = add_slot(warp, frame, slot);
    found->lanes |= exec_lane_bit(lane);
    found->of[lane] = value;
}

void gap_fill_frame(exec_warp *warp, exec_frame *frame, exec_lanes lanes)
{
    gap_frame *gaps = gap_frame_of(frame);

    for (size_t i = gaps->slots.count; i-- > 0;)
        fill_slot(warp, gaps, gaps->slots.items[i], lanes);
}

void gap_fill_results(exec_warp *warp, exec_frame *frame, const exec_op *op, exec_lanes lanes)
{
    FOR_EACH_EXEC_OPERAND(operand, op) {
        for (uint32_t i = 0; operand->is_written && i < operand->count; i++)
            gap_fill(warp, frame, operand->slots[i], lanes);
    }
}

void gap_spoil_results(exec_warp *warp, exec_frame *frame, const exec_op *op, unsigned lane,
                       gap_origin origin)
{
    origin.may_be_padding = false;
    FOR_EACH_EXEC_OPERAND(operand, op) {
        for (uint32_t i = 0; operand->is_written && i < operand->count; i++)
            gap_set(warp, frame, operand->slots[i], lane,
                    (gap){gap_cell_mask(operand->cell), origin});
    }
}
