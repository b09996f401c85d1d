#include "exec/machine/barrier.h"

#include <inttypes.h>

#include "exec/machine/observer.h"
#include "exec/machine/strands.h"

static uint32_t warps_awaited(const exec_block *block, const exec_barrier *barrier)
{
    return barrier->expected ? barrier->expected : block->live_warps;
}

static void explain_warp(buffer *text, const exec_warp *warp, const exec_strand *strand)
{
    buffer_format(text, "the other lanes of its warp (0x%08" PRIx32 ") to reach barrier %" PRIu64,
                  warp->live & ~exec_waiting(warp, strand->wait, strand->key), strand->key);
}

static void explain_block(buffer *text, const exec_warp *warp, const exec_strand *strand)
{
    const exec_barrier *barrier = &warp->block->barriers[strand->key];

    buffer_format(text,
                  "barrier %" PRIu64 ", which %" PRIu32 " of %" PRIu32 " threads have reached",
                  strand->key, barrier->arrivals * EXEC_LANES,
                  warps_awaited(warp->block, barrier) * EXEC_LANES);
}

static const exec_wait for_warp = {.is_for_lanes = true, .explain = explain_warp};
static const exec_wait for_block = {.explain = explain_block};

static void write_reduction(const exec_strand *strand, const exec_barrier *barrier)
{
    const exec_operand *result = &strand->op->operands[0];
    const uint32_t value =
        strand->op->mode == EXEC_BARRIER_ALL ? barrier->votes == barrier->voters : barrier->votes;

    FOR_EACH_LANE(lane, strand->lanes)
        exec_write_cell(strand->frame->registers, result->slots[0], result->cell, lane, value);
}

static void release_if_complete(exec_warp *warp, uint32_t id)
{
    exec_block *block = warp->block;
    exec_barrier *barrier = &block->barriers[id];

    if (barrier->arrivals == 0 || barrier->arrivals < warps_awaited(block, barrier))
        return;
    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_RELEASE, .barrier = id});
    FOR_EACH_LANE(index, barrier->arrived) {
        exec_warp *waiter = &block->warps[index];
        exec_sync resumed = {.kind = EXEC_SYNC_RESUME, .barrier = id};

        FOR_EACH_STRAND(strand, waiter) {
            if (strand->wait != &for_block || strand->key != id)
                continue;
            if (strand->op->mode >= EXEC_BARRIER_COUNT)
                write_reduction(strand, barrier);
            resumed.op = strand->op;
            resumed.lanes |= strand->lanes;
        }
        if (resumed.lanes)
            exec_notify_sync(waiter, resumed);
        exec_wake(waiter, resumed.lanes);
    }
    *barrier = (exec_barrier){0};
}

static void count_votes(exec_barrier *barrier, const exec_strand *strand)
{
    const exec_slot slot = strand->op->operands[strand->op->operand_count - 1].slots[0];
    const exec_lanes votes = *(const exec_word *)(const void *)(strand->frame->registers + slot);

    barrier->voters += (uint32_t)__builtin_popcount(strand->lanes);
    barrier->votes += (uint32_t)__builtin_popcount(strand->lanes & votes);
}

void exec_reach_barrier(exec_warp *warp, exec_lanes lanes, uint32_t barrier, uint32_t threads)
{
    exec_barrier *state = &warp->block->barriers[barrier];
    exec_lanes passing = 0;

    exec_notify_sync(
        warp,
        (exec_sync){.kind = EXEC_SYNC_REACH, .op = warp->op, .lanes = lanes, .barrier = barrier});
    exec_block_lanes(warp, lanes, &for_warp, barrier);
    if (lanes != warp->live && exec_waiting(warp, &for_warp, barrier) != warp->live)
        return;

    FOR_EACH_STRAND(strand, warp) {
        strand->wait = &for_block;
        if (strand->op->mode == EXEC_BARRIER_ARRIVE)
            passing |= strand->lanes;
        else if (strand->op->mode >= EXEC_BARRIER_COUNT)
            count_votes(state, strand);
    }
    if (passing)
        exec_wake(warp, passing);

    /* PTX ISA, "exit": a barrier of the whole block does not wait for threads that have exited. */
    state->expected = threads / EXEC_LANES == warp->launch->warps ? 0 : threads / EXEC_LANES;
    state->arrived |= exec_lane_bit(warp->index);
    state->arrivals++;
    warp->block->used_barriers |= UINT32_C(1) << barrier;
    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_ARRIVE,
                                       .op = warp->op,
                                       .lanes = warp->live,
                                       .barrier = barrier});
    release_if_complete(warp, barrier);
}

void exec_review_barriers(exec_warp *exited)
{
    FOR_EACH_LANE(id, exited->block->used_barriers) {
        exec_barrier *barrier = &exited->block->barriers[id];

        /* A warp that arrived and left must not count twice. */
        if (!barrier->expected && (barrier->arrived & exec_lane_bit(exited->index)))
            barrier->arrivals--;
        if (barrier->arrivals > 0)
            release_if_complete(exited, id);
        else
            barrier->arrived = 0;
    }
}
