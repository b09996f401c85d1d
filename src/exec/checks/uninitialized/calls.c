#include "exec/checks/uninitialized/calls.h"

#include "exec/checks/uninitialized/cells.h"
#include "exec/checks/uninitialized/registers.h"
#include "exec/instructions/flow/call.h"

/* One side of a value that is passed. */
typedef struct end {
    exec_frame *frame;
    const exec_carrier *carrier;
} end;

static gap_cells cells_of(end it)
{
    gap_plane *plane = &gap_frame_of(it.frame)->plane;

    return (gap_cells){.written = plane->written + it.carrier->start,
                       .lane_stride = it.frame->function->local_bytes,
                       .plane = plane};
}

static exec_slot slot_at(const exec_carrier *carrier, uint32_t at)
{
    return carrier->start + at / carrier->element_size * exec_slot_bytes(carrier->cell);
}

static void pass(exec_warp *warp, end to, end from, exec_lanes lanes)
{
    const uint32_t size = (uint32_t)exec_min(to.carrier->size, from.carrier->size);
    const exec_carrier *shape = to.carrier->is_register ? to.carrier : from.carrier;
    const uint32_t step = shape->is_register ? shape->element_size : 4;
    const gap_cells target = cells_of(to), given = cells_of(from);

    for (uint32_t at = 0; at < size; at += step) {
        const unsigned bytes = (unsigned)exec_min(step, size - at);

        FOR_EACH_LANE(lane, lanes) {
            gap value = from.carrier->is_register
                            ? gap_get(warp, from.frame, slot_at(from.carrier, at), lane)
                            : gap_load(warp, &given, lane, at, bytes);

            value.bits &= gap_mask(bytes);
            if (to.carrier->is_register)
                gap_set(warp, to.frame, slot_at(to.carrier, at), lane, value);
            else
                gap_store(warp, &target, lane, at, bytes, value);
        }
    }
}

static void pass_all(exec_warp *warp, end to, end from, size_t count, exec_lanes lanes)
{
    for (size_t i = 0; i < count; i++, to.carrier++, from.carrier++) {
        if (to.carrier->is_register || from.carrier->is_register ||
            gap_frame_of(to.frame)->plane.origin_numbers ||
            gap_frame_of(from.frame)->plane.origin_numbers)
            pass(warp, to, from, lanes);
    }
}

/* A `.param` variable counts as written, as padding and calls of the system leave some of it alone.
 */
static void reset_variables(const exec_frame *frame, exec_lanes lanes, bool are_checked)
{
    const exec_function *function = frame->function;
    gap_plane *plane = &gap_frame_of(frame)->plane;

    for (size_t i = 0; i < function->variables.count; i++) {
        const exec_region *variable = &function->variables.items[i];
        const bool is_written = !are_checked || variable->space != ISA_SPACE_LOCAL;

        FOR_EACH_LANE(lane, !is_written || plane->origin_numbers ? lanes : 0)
            gap_reset(plane, (size_t)lane * function->local_bytes + variable->offset,
                      variable->size, is_written);
    }
}

static void unset_registers(exec_warp *warp, exec_frame *frame, exec_lanes lanes)
{
    const exec_function *function = frame->function;

    for (size_t i = 0; i < function->unset_registers.count; i++) {
        const exec_unset_register *unset = &function->unset_registers.items[i];
        const exec_carrier shape = exec_carrier_for(function, function->code->registers[unset->reg],
                                                    function->register_slots[unset->reg]);
        gap value = {gap_cell_mask(shape.cell) & gap_mask(shape.element_size),
                     {.detail = unset->reg,
                      .kind = GAP_IN_REGISTER,
                      .may_be_padding = unset->is_never_written}};

        for (uint32_t at = 0; at < shape.size; at += shape.element_size) {
            FOR_EACH_LANE(lane, lanes) {
                value.origin.thread = (uint16_t)exec_thread(warp, lane);
                gap_set(warp, frame, slot_at(&shape, at), lane, value);
            }
        }
    }
}

void gap_enter(exec_warp *warp, exec_frame *frame, exec_lanes lanes)
{
    const exec_function *function = frame->function;

    if (!gap_frame_of(frame)) {
        gap_frame *gaps = frame->observed[EXEC_UNINITIALIZED_CHECK] =
            ARENA_NEW(warp->worker->memory, gap_frame);

        gaps->plane.size = (size_t)function->local_bytes * EXEC_LANES;
        gaps->plane.written = ARENA_ARRAY(warp->worker->memory, uint8_t, gaps->plane.size + 1);
        gap_reset(&gaps->plane, 0, gaps->plane.size, true);
    }
    reset_variables(frame, lanes, exec_checks(warp->launch->device, PTX_RUN_UNINITIALIZED));
    unset_registers(warp, frame, lanes);
    if (!frame->caller)
        return;

    const exec_call *call = frame->call->data;

    pass_all(warp, (end){frame, function->parameters.items},
             (end){frame->caller, call->arguments.items},
             exec_min(call->arguments.count, function->parameters.count), lanes);
}

void gap_return(exec_warp *warp, exec_frame *frame, exec_lanes lanes)
{
    const exec_call *call = frame->call->data;
    const exec_function *function = frame->function;

    pass_all(warp, (end){frame->caller, call->results.items}, (end){frame, function->results.items},
             exec_min(call->results.count, function->results.count), lanes);
    gap_fill_frame(warp, frame, lanes);
}
