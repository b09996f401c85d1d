#include "exec/checks/uninitialized/uninitialized.h"

#include "exec/checks/uninitialized/accesses.h"
#include "exec/checks/uninitialized/arithmetic.h"
#include "exec/checks/uninitialized/calls.h"
#include "exec/checks/uninitialized/collectives.h"
#include "exec/checks/uninitialized/copies.h"
#include "exec/checks/uninitialized/forks.h"
#include "exec/checks/uninitialized/matrices.h"
#include "exec/checks/uninitialized/registers.h"
#include "exec/checks/uninitialized/report.h"
#include "exec/instructions/flow/call.h"

/* For `sync` alone, the only gaps are those from shuffles. */
static bool begin_launch(exec_launch *launch)
{
    return exec_checks(launch->device, PTX_RUN_UNINITIALIZED) ||
           exec_checks(launch->device, PTX_RUN_SYNC);
}

static gap_block *equip_block(exec_worker *worker, exec_block *block)
{
    const exec_launch *launch = worker->launch;
    gap_block *it = block->observed[EXEC_UNINITIALIZED_CHECK] =
        ARENA_NEW(worker->memory, gap_block);

    it->plane.size = launch->shared_end;
    it->plane.written = ARENA_ARRAY(worker->memory, uint8_t, it->plane.size);
    it->missing = ARENA_ARRAY(worker->memory, uint32_t, launch->shared_count);
    for (uint32_t i = 0; i < launch->warps; i++)
        block->warps[i].observed[EXEC_UNINITIALIZED_CHECK] = ARENA_NEW(worker->memory, gap_warp);
    return it;
}

static void begin_cluster(exec_cluster *cluster)
{
    exec_worker *worker = cluster->worker;
    const exec_launch *launch = worker->launch;
    const bool is_checked = exec_checks(launch->device, PTX_RUN_UNINITIALIZED);

    if (!worker->observed[EXEC_UNINITIALIZED_CHECK])
        worker->observed[EXEC_UNINITIALIZED_CHECK] = ARENA_NEW(worker->memory, gap_worker);
    for (uint32_t rank = 0; rank < launch->cluster_size; rank++) {
        gap_block *block = cluster->blocks[rank].observed[EXEC_UNINITIALIZED_CHECK];

        if (!block)
            block = equip_block(worker, &cluster->blocks[rank]);
        block->plane.origins.count = 0;
        for (uint32_t i = 0; i < launch->shared_count; i++) {
            const exec_region *region = &launch->shared[i];

            gap_reset(&block->plane, region->offset, region->size, !is_checked);
            block->missing[i] = is_checked ? (uint32_t)region->size : 0;
        }
    }
}

/* The value then counts as written, so that one fault does not spread. */
static void report_slot(exec_warp *warp, exec_slot slot, exec_lanes lanes, gap_use use)
{
    FOR_EACH_LANE(lane, lanes & gap_lanes(warp->frame, slot)) {
        const gap found = gap_get(warp, warp->frame, slot, lane);

        gap_report(warp, warp->op, lane, use, &found.origin);
    }
    gap_fill(warp, warp->frame, slot, lanes);
}

static void check_decisions(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    const isa_opcode opcode = exec_spelling(op)->opcode;
    const exec_operand *target = opcode == ISA_OP_brx ? op->operands : NULL;

    if (opcode == ISA_OP_call)
        target = ((const exec_call *)op->data)->pointer;
    FOR_EACH_EXEC_OPERAND(operand, op) {
        const isa_purpose purpose = operand->description->purpose;
        const unsigned givers = operand->description->access.lanes;

        if (operand == target)
            report_slot(warp, operand->slots[0], lanes, GAP_DECIDES_BRANCH);
        else if (operand->description->shape == ISA_SHAPE_ADDRESS)
            report_slot(warp, operand->slots[0],
                        givers ? lanes & EXEC_ALL_LANES >> (EXEC_LANES - givers) : lanes,
                        GAP_DECIDES_ADDRESS);
        else if (purpose == ISA_PURPOSE_member_mask || purpose == ISA_PURPOSE_barrier_id ||
                 purpose == ISA_PURPOSE_thread_count)
            report_slot(warp, operand->slots[0], lanes, GAP_DECIDES_THREADS);
    }
}

/* Those of a collective are set when its lanes meet. */
static void fill_other_results(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    const isa_spelling *spelling = exec_spelling(op);

    if (spelling->participants != ISA_PARTICIPANTS_member_mask &&
        spelling->participants != ISA_PARTICIPANTS_active_lanes)
        gap_fill_results(warp, warp->frame, op, lanes);
}

static void follow_sources(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    const isa_spelling *spelling = exec_spelling(op);
    exec_lanes with_gaps = 0;

    FOR_EACH_EXEC_OPERAND(operand, op)
        with_gaps |= operand->is_read ? gap_lanes_of(warp->frame, operand) & lanes : 0;
    if (!with_gaps && (op->is_helper || !spelling->participants)) {
        gap_fill_results(warp, warp->frame, op, lanes);
    } else if (gap_is_arithmetic(op)) {
        gap_compute(warp, op, with_gaps);
        gap_fill_results(warp, warp->frame, op, lanes & ~with_gaps);
    } else if (with_gaps && (spelling->opcode == ISA_OP_mma || isa_has(spelling, ISA_MOD_mma))) {
        gap_multiply(warp, op, lanes);
    } else {
        check_decisions(warp, op, with_gaps);
        fill_other_results(warp, op, lanes);
    }
}

/* An op that only writes registers makes them gaps, where a gap decides whether it runs. */
static void follow_op(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    if (!warp->is_watched || gap_frame_of(warp->frame)->slots.count == 0)
        return;

    const exec_lanes followed = warp->lanes & ~gap_lanes_in_forks(warp, op);
    const exec_lanes unsure = followed & gap_lanes(warp->frame, op->guard);
    gap_origin origins[EXEC_LANES];

    if (!op->form)
        return;
    lanes &= followed;
    if (unsure && !gap_is_arithmetic(op) && exec_spelling(op)->operation != ISA_OPERATION_load) {
        if (gap_enter_fork(warp, op, unsure))
            return;
        report_slot(warp, op->guard, unsure,
                    exec_spelling(op)->work_class == ISA_CLASS_control ? GAP_DECIDES_BRANCH
                                                                       : GAP_DECIDES_GUARD);
        follow_sources(warp, op, lanes);
        return;
    }
    FOR_EACH_LANE(lane, unsure)
        origins[lane] = gap_get(warp, warp->frame, op->guard, lane).origin;
    follow_sources(warp, op, lanes);
    FOR_EACH_LANE(lane, unsure)
        gap_spoil_results(warp, warp->frame, op, lane, origins[lane]);
}

static void synchronize(exec_warp *warp, const exec_sync *sync)
{
    if (sync->kind == EXEC_SYNC_MEET && sync->meeting)
        gap_exchange(warp, sync->meeting);
    if (sync->kind != EXEC_SYNC_EXIT || !warp->is_watched)
        return;
    for (exec_frame *frame = warp->frame; frame; frame = frame->caller)
        gap_fill_frame(warp, frame, sync->lanes);
}

static void precede_fault(exec_warp *warp, const ptx_run_finding *finding)
{
    if (finding->is_fatal)
        gap_report_held(warp->launch);
}

const exec_observer exec_uninitialized_check = {
    .on_launch = begin_launch,
    .on_launch_end = gap_report_held,
    .on_cluster = begin_cluster,
    .on_call = gap_enter,
    .on_return = gap_return,
    .before_op = follow_op,
    .picks_warps = true,
    .on_access = gap_touch,
    .on_synchronize = synchronize,
    .on_async = gap_copy,
    .on_finding = precede_fault,
};
