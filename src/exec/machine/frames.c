#include "exec/machine/frames.h"

#include <inttypes.h>

#include "exec/machine/report.h"

enum {
    REGISTER_ALIGNMENT = 64,
    ALLOCA_GAP = 256,
    ALLOCA_ALIGNMENT = 16,
    /* Of one worker's calls. A frame holds every register that a function names, so the host may
     * run short before the thread's stack does. */
    MAX_FRAME_BYTES = 1 << 29
};

static uint64_t frame_bytes(const exec_function *function)
{
    return function->register_bytes + (uint64_t)function->local_bytes * EXEC_LANES;
}

uint8_t *exec_allocate_slots(arena *memory, uint64_t size)
{
    uint8_t *bytes = ARENA_ARRAY(memory, uint8_t, size + REGISTER_ALIGNMENT);

    return bytes + (-(uintptr_t)bytes & (REGISTER_ALIGNMENT - 1));
}

NOT_INLINED static exec_frame *make_frame(exec_worker *worker, const exec_function *function)
{
    exec_frame *frame = ARENA_NEW(worker->memory, exec_frame);

    frame->function = function;
    frame->registers = exec_allocate_slots(worker->memory, frame_bytes(function));
    frame->locals = frame->registers + function->register_bytes;
    for (size_t i = 0; i < function->constants.count; i++) {
        const exec_constant *constant = &function->constants.items[i];

        for (unsigned lane = 0; lane < EXEC_LANES; lane++)
            exec_write_cell(frame->registers, constant->slot, constant->cell, lane,
                            constant->value);
    }
    return frame;
}

NOT_INLINED static exec_frame *run_settled_ops(const exec_warp *warp, exec_frame *frame)
{
    const exec_function *function = frame->function;
    exec_warp stand_in = {.registers = frame->registers,
                          .frame = frame,
                          .worker = warp->worker,
                          .launch = warp->launch,
                          .block = warp->block};

    for (const exec_op *op = function->ops; op < function->ops + function->op_count; op++) {
        stand_in.op = op;
        if (op->is_settled)
            op->run(&stand_in, op, EXEC_ALL_LANES);
    }
    return frame;
}

static exec_frame *take_frame(const exec_warp *warp, const exec_function *function)
{
    exec_worker *worker = warp->worker;
    exec_frame *frame = worker->free_frames[function->number];

    if (!frame)
        return run_settled_ops(warp, make_frame(worker, function));
    worker->free_frames[function->number] = frame->next;
    return frame;
}

exec_frame *exec_enter_kernel(exec_warp *warp)
{
    const exec_function *kernel = warp->launch->program->functions;
    exec_frame *frame = take_frame(warp, kernel);

    frame->local_base = exec_align(EXEC_LOCAL_START, kernel->local_alignment);
    frame->stack_used = kernel->stack_bytes;
    frame->lanes = warp->live;
    return frame;
}

uint64_t exec_stack_top(const exec_frame *frame, unsigned lane)
{
    const exec_alloca *latest = frame->allocas ? frame->allocas[lane] : NULL;

    return latest ? latest->region.start - EXEC_LOCAL_WINDOW + latest->region.size + ALLOCA_GAP
                  : frame->local_base + frame->function->local_span;
}

/* An alloca's `offset` is how much its lane has added to the frame, up to and with it. */
static uint64_t stack_used_by(const exec_frame *frame, unsigned lane)
{
    const exec_alloca *latest = frame->allocas ? frame->allocas[lane] : NULL;

    return frame->stack_used + (latest ? latest->region.offset : 0);
}

static _Noreturn void overflow(exec_warp *warp, unsigned lane)
{
    exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
               "stack overflow, %" PRIu32 " calls deep; a thread has %" PRIu64 " bytes",
               warp->frame->depth, warp->launch->device->limits.stack);
}

exec_frame *exec_enter(exec_warp *warp, exec_lanes lanes, const exec_function *callee)
{
    exec_worker *worker = warp->worker;
    exec_frame *caller = warp->frame, *frame = caller->first_callee;
    uint64_t base = 0, used = 0;

    FOR_EACH_LANE(lane, caller->allocas ? lanes : 1) {
        base = exec_max(base, exec_stack_top(caller, lane));
        used = exec_max(used, stack_used_by(caller, lane));
    }
    base = exec_align(base, callee->local_alignment);
    used += callee->stack_bytes;

    /* Lanes that share a frame can merge in it. */
    while (frame && (frame->call != warp->op || frame->function != callee ||
                     frame->local_base < base || frame->stack_used < used))
        frame = frame->next;
    if (!frame) {
        worker->frame_bytes += frame_bytes(callee);
        if (worker->frame_bytes > MAX_FRAME_BYTES)
            exec_fault(warp, exec_first_lane(lanes), PTX_RUN_OUT_OF_BOUNDS,
                       "stack overflow, %" PRIu32 " calls deep; the registers and variables of "
                       "all open calls are past the limit of %d MiB",
                       caller->depth, MAX_FRAME_BYTES >> 20);
        if (used > warp->launch->device->limits.stack ||
            base + callee->local_span > EXEC_WINDOW_SIZE)
            overflow(warp, exec_first_lane(lanes));
        frame = take_frame(warp, callee);
        frame->local_base = base;
        frame->stack_used = used;
        frame->depth = caller->depth + 1;
        frame->call = warp->op;
        frame->caller = caller;
        frame->next = caller->first_callee;
        caller->first_callee = frame;
    }
    frame->lanes |= lanes;
    return frame;
}

void exec_leave(exec_warp *warp, exec_frame *frame, exec_lanes lanes)
{
    exec_worker *worker = warp->worker;

    FOR_EACH_LANE(lane, frame->allocas ? lanes : 0)
        exec_shrink_stack(frame, lane, 0);
    frame->lanes &= ~lanes;
    if (frame->lanes)
        return;
    if (frame->caller) {
        exec_frame **link = &frame->caller->first_callee;

        while (*link != frame)
            link = &(*link)->next;
        *link = frame->next;
        worker->frame_bytes -= frame_bytes(frame->function);
    }
    frame->next = worker->free_frames[frame->function->number];
    worker->free_frames[frame->function->number] = frame;
}

uint64_t exec_grow_stack(exec_warp *warp, unsigned lane, uint64_t size, uint64_t alignment)
{
    exec_worker *worker = warp->worker;
    exec_frame *frame = warp->frame;
    const uint64_t used = stack_used_by(frame, lane);
    const uint64_t start =
        exec_align(exec_stack_top(frame, lane), exec_max(alignment, ALLOCA_ALIGNMENT));

    if (!exec_fits(used, exec_max(size, ALLOCA_ALIGNMENT), warp->launch->device->limits.stack) ||
        !exec_fits(start, size + ALLOCA_GAP, EXEC_WINDOW_SIZE))
        overflow(warp, lane);
    if (!frame->allocas)
        frame->allocas = ARENA_ARRAY(worker->memory, exec_alloca *, EXEC_LANES);

    const size_t header = exec_align(sizeof(exec_alloca), ALLOCA_ALIGNMENT);
    exec_alloca *added = arena_resize(worker->memory, NULL, 1, header + 2 * size);
    uint8_t *bytes = memset((uint8_t *)added + header, 0, 2 * size);

    *added =
        (exec_alloca){.region = {.start = EXEC_LOCAL_WINDOW + start,
                                 .size = size,
                                 .bytes = bytes,
                                 .written = exec_checks(warp->launch->device, PTX_RUN_UNINITIALIZED)
                                                ? bytes + size
                                                : NULL,
                                 .offset = (uint32_t)(used - frame->stack_used +
                                                      exec_max(size, ALLOCA_ALIGNMENT)),
                                 .space = ISA_SPACE_LOCAL},
                      .earlier = frame->allocas[lane]};
    frame->allocas[lane] = added;
    return start;
}

void exec_shrink_stack(exec_frame *frame, unsigned lane, uint64_t top)
{
    while (frame->allocas && frame->allocas[lane] &&
           frame->allocas[lane]->region.start - EXEC_LOCAL_WINDOW >= top) {
        exec_alloca *dropped = frame->allocas[lane];

        frame->allocas[lane] = dropped->earlier;
        arena_release(dropped);
    }
}
