/* PTX ISA, "Parallel Synchronization and Communication Instructions: mbarrier". */
#include "exec/instructions/async/mbarriers.h"

#include <inttypes.h>

#include "exec/async/groups.h"
#include "exec/async/mbarrier.h"
#include "exec/async/signals.h"
#include "exec/async/spots.h"
#include "exec/machine/report.h"

/* The state that an arrival returns has the pending count before it, and the phase's parity. */
enum {
    STATE_PARITY_AT = 63
};

typedef struct use use;

/* What an op does for lanes that all name one mbarrier. */
typedef void action(exec_warp *warp, const use *it, exec_lanes lanes, exec_spot spot);

/* The `data` of an op. Any operand but the address may be NULL. */
struct use {
    action *act;
    exec_direction direction;
    const exec_operand *address, *count, *bytes, *state, *parity;
    bool drops, must_not_complete, may_be_remote;
};

static uint32_t count_in(exec_warp *warp, const exec_operand *operand, unsigned lane,
                         uint32_t least)
{
    const uint32_t count = operand ? (uint32_t)exec_get(warp, operand, 0, lane) : least;

    if (count < least || count > EXEC_MBARRIER_MAX)
        exec_fault(warp, lane, PTX_RUN_SYNC,
                   "an mbarrier's count must be from %" PRIu32 " to %d, not %" PRIu32, least,
                   EXEC_MBARRIER_MAX, count);
    return count;
}

static void notify(exec_warp *warp, exec_mbarrier_kind kind, exec_lanes lanes, exec_spot spot)
{
    exec_notify_mbarrier(warp, (exec_mbarrier_event){kind, warp->op, lanes, spot});
}

/* Another block may yet initialize its own, which the race check then reports. */
static exec_mbarrier read_valid(exec_warp *warp, unsigned lane, exec_spot spot)
{
    const exec_mbarrier state = exec_read_mbarrier(spot);

    if (!state.is_valid && spot.block == warp->block &&
        exec_is_checked(warp->launch, PTX_RUN_UNINITIALIZED))
        exec_fault(warp, lane, PTX_RUN_UNINITIALIZED,
                   "the mbarrier has not been initialized, or has been invalidated or overwritten");
    return state;
}

static void initialize(exec_warp *warp, const use *it, exec_lanes lanes, exec_spot spot)
{
    FOR_EACH_LANE(lane, lanes) {
        const uint32_t count = count_in(warp, it->count, lane, 1);

        exec_write_mbarrier(spot,
                            (exec_mbarrier){.is_valid = true, .expected = count, .pending = count});
    }
    notify(warp, EXEC_MBARRIER_INIT, lanes, spot);
}

static void invalidate(exec_warp *warp, const use *it EXEC_UNUSED, exec_lanes lanes, exec_spot spot)
{
    exec_write_mbarrier(spot, (exec_mbarrier){0});
    notify(warp, EXEC_MBARRIER_INVALIDATE, lanes, spot);
}

static void count_bytes(exec_warp *warp, const use *it, exec_lanes lanes, exec_spot spot)
{
    const int32_t sign = isa_has(exec_spelling(warp->op), ISA_MOD_expect_tx) ? 1 : -1;

    FOR_EACH_LANE(lane, lanes) {
        exec_mbarrier state = read_valid(warp, lane, spot);

        state.bytes += sign * (int32_t)count_in(warp, it->bytes, lane, 0);
        exec_update_mbarrier(warp, warp->op, spot, state);
    }
}

/* The state in which `count` arrivals find the mbarrier. If the phase has no room for them, they
 * may be meant for the next, which a GPU could have reached by now. */
static exec_mbarrier make_room(exec_warp *warp, unsigned lane, exec_spot spot, uint32_t count)
{
    exec_mbarrier state = read_valid(warp, lane, spot);

    if (!state.is_valid || count <= state.pending)
        return state;
    exec_force_signals(warp->block->cluster, spot);
    state = exec_read_mbarrier(spot);
    if (count > state.pending && exec_is_checked(warp->launch, PTX_RUN_SYNC))
        exec_fault(warp, lane, PTX_RUN_SYNC,
                   "too many arrivals on the mbarrier: %" PRIu32
                   " more, when its phase has %" PRIu32 " of %" PRIu32 " still due",
                   count, state.pending, state.expected);
    return state;
}

static void arrive(exec_warp *warp, const use *it, exec_lanes lanes, exec_spot spot)
{
    exec_lanes untold = 0;

    FOR_EACH_LANE(lane, lanes) {
        const uint32_t count = count_in(warp, it->count, lane, 1);
        exec_mbarrier state = make_room(warp, lane, spot, count);

        state.bytes += (int32_t)count_in(warp, it->bytes, lane, 0);
        exec_set(warp, it->state, 0, lane,
                 (uint64_t)state.parity << STATE_PARITY_AT | state.pending);
        state.expected -= it->drops ? count : 0;
        state.pending -= count;
        if (it->must_not_complete && exec_is_phase_over(state) &&
            exec_is_checked(warp->launch, PTX_RUN_SYNC))
            exec_fault(warp, lane, PTX_RUN_SYNC,
                       "an arrival with '.noComplete' completes the mbarrier's phase");

        /* Observers hear of all that arrive in one phase at once. */
        untold |= exec_lane_bit(lane);
        if (state.pending == 0 || lanes >> lane == 1) {
            notify(warp, EXEC_MBARRIER_ARRIVE, untold, spot);
            untold = 0;
        }
        exec_update_mbarrier(warp, warp->op, spot, state);
    }
}

static void arrive_after_copies(exec_warp *warp, const use *it EXEC_UNUSED, exec_lanes lanes,
                                exec_spot spot)
{
    exec_mbarrier state = read_valid(warp, exec_first_lane(lanes), spot);
    exec_async *arrival = exec_new_async(warp, lanes, ISA_PROXY_GENERIC);

    if (!isa_has(exec_spelling(warp->op), ISA_MOD_noinc)) {
        state.pending += (uint32_t)__builtin_popcount(lanes);
        exec_update_mbarrier(warp, warp->op, spot, state);
    }
    arrival->mbarrier = spot;
    exec_follow_copies(arrival);
    exec_issue_with_signal(arrival);
}

/* `try_wait` may give up at any time, so it is a `test_wait`. */
static void test(exec_warp *warp, const use *it, exec_lanes lanes, exec_spot spot)
{
    const exec_mbarrier state = read_valid(warp, exec_first_lane(lanes), spot);
    exec_lanes passing = 0;

    FOR_EACH_LANE(lane, state.is_valid ? lanes : 0) {
        const bool parity = it->parity ? exec_get(warp, it->parity, 0, lane) & 1
                                       : exec_get(warp, it->state, 0, lane) >> STATE_PARITY_AT;

        passing |= parity != state.parity ? exec_lane_bit(lane) : 0;
    }
    exec_set_predicate(warp, warp->op->slots[0], lanes, passing);
    if (passing)
        notify(warp, EXEC_MBARRIER_PASS, passing, spot);
    if (passing != lanes) {
        exec_want_signals(warp->block->cluster, spot);
        exec_poll_mbarrier(warp, lanes & ~passing, spot);
    }
}

ROUTINE(use_mbarriers)
{
    const use *it = op->data;

    while (lanes) {
        const unsigned first = exec_first_lane(lanes);
        const uint64_t address = exec_address(warp, it->address, first);
        exec_lanes same = 0;

        FOR_EACH_LANE(lane, lanes)
            same |= exec_address(warp, it->address, lane) == address ? exec_lane_bit(lane) : 0;

        const exec_spot spot = exec_touch_mbarrier(
            warp, same, exec_shared_address(warp, it->address, first), it->direction);

        if (spot.block != warp->block && !it->may_be_remote)
            exec_fault(warp, first, PTX_RUN_OUT_OF_BOUNDS,
                       "'%s' needs an mbarrier of the thread's own block, not of the one of rank "
                       "%" PRIu32,
                       exec_spelling(op)->text, spot.block->rank);
        it->act(warp, it, same, spot);
        lanes &= ~same;
    }
}

ROUTINE(pending_count)
{
    FOR_EACH_LANE(lane, lanes)
        exec_set(warp, &op->operands[0], 0, lane,
                 exec_get(warp, &op->operands[1], 0, lane) & EXEC_MBARRIER_MAX);
}

static action *action_of(const isa_spelling *spelling)
{
    switch (spelling->operation) {
    case ISA_OPERATION_mbarrier_init:
        return initialize;
    case ISA_OPERATION_mbarrier_invalidate:
        return invalidate;
    case ISA_OPERATION_mbarrier_arrive:
        return spelling->signals ? arrive_after_copies : arrive;
    default:
        return spelling->waits ? test : count_bytes;
    }
}

static void prepare_use(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    use *it = ARENA_NEW(with->memory, use);

    it->act = action_of(spelling);
    it->address = exec_operand_for(op, ISA_PURPOSE_mbarrier);
    it->direction = exec_access_of(it->address).direction;
    it->count = exec_operand_for(op, ISA_PURPOSE_arrival_count);
    it->bytes = exec_operand_for(op, ISA_PURPOSE_transaction_bytes);
    it->state = exec_operand_named(op, "state");
    it->parity = exec_operand_named(op, "parity");
    it->drops = isa_has(spelling, ISA_MOD_arrive_drop);
    it->must_not_complete = isa_has(spelling, ISA_MOD_noComplete);
    it->may_be_remote = it->act == arrive || it->act == count_bytes;
    op->data = it;
}

exec_binding exec_bind_mbarrier(const ir_form *form)
{
    static const isa_modifier lacking[] = {
        ISA_MOD_check_layout, ISA_MOD_layout_v1, ISA_MOD_phase_type_primary,
        ISA_MOD_phase_type_conditional, ISA_MOD_multicast_cluster_32b};
    const isa_spelling *spelling = form->spelling;

    if ((spelling->opcode != ISA_OP_mbarrier && spelling->signals != ISA_COMPLETION_copy_group) ||
        exec_has_any(spelling, lacking, COUNT_OF(lacking)))
        return (exec_binding){0};
    if (isa_has(spelling, ISA_MOD_pending_count))
        return (exec_binding){.routine = &pending_count};
    return (exec_binding){.routine = &use_mbarriers, .prepare = prepare_use};
}
