#include "exec/instructions/async/bulk.h"

#include "exec/async/groups.h"
#include "exec/async/mbarrier.h"
#include "exec/async/signals.h"
#include "exec/async/spots.h"
#include "exec/instructions/data/atomic.h"
#include "exec/machine/report.h"

/* The first of the lanes stands for all. */
static exec_async *planned(exec_warp *warp, exec_lanes lanes, exec_planner *plan, uint64_t to)
{
    const bool is_bulk = exec_spelling(warp->op)->opcode == ISA_OP_cp;
    exec_async *async = exec_new_async(warp, lanes, is_bulk ? ISA_PROXY_async : ISA_PROXY_GENERIC);

    plan(async, exec_first_lane(lanes), to);
    return async;
}

static void signal_at(exec_async *async, uint64_t mbarrier)
{
    async->mbarrier = exec_touch_mbarrier(async->warp, async->lanes, mbarrier, EXEC_UPDATE);
    if (async->transfers.count > 0 && async->transfers.items->to.block != async->mbarrier.block)
        exec_fault(async->warp, exec_first_lane(async->lanes), PTX_RUN_OUT_OF_BOUNDS,
                   "the mbarrier must be in the same block as the destination");
    exec_issue_with_signal(async);
}

static void issue_to_shared(exec_warp *warp, unsigned lane, exec_planner *plan)
{
    const exec_op *op = warp->op;
    const exec_operand *mask = exec_operand_for(op, ISA_PURPOSE_cta_mask);
    const uint64_t to = exec_shared_address(warp, &op->operands[0], lane);
    const uint64_t mbarrier =
        exec_shared_address(warp, exec_operand_for(op, ISA_PURPOSE_mbarrier), lane);

    if (!mask) {
        signal_at(planned(warp, exec_lane_bit(lane), plan, to), mbarrier);
        return;
    }
    FOR_EACH_LANE(rank, (uint16_t)exec_get(warp, mask, 0, lane))
        signal_at(planned(warp, exec_lane_bit(lane), plan, exec_peer_address(warp, lane, to, rank)),
                  exec_in_block(mbarrier, rank));
}

/* Those of `lanes` whose operands are all as the first one's. */
static exec_lanes twins_of_first(const exec_warp *warp, exec_lanes lanes)
{
    const exec_op *op = warp->op;
    const unsigned first = exec_first_lane(lanes);

    for (const exec_operand *at = op->operands; at < op->operands + op->operand_count; at++) {
        for (uint32_t i = 0; i < at->count; i++) {
            FOR_EACH_LANE(lane, lanes) {
                if (exec_get(warp, at, i, lane) != exec_get(warp, at, i, first))
                    lanes &= ~exec_lane_bit(lane);
            }
        }
    }
    return lanes;
}

void exec_issue_bulk(exec_warp *warp, exec_lanes lanes, exec_planner *plan)
{
    const isa_spelling *spelling = exec_spelling(warp->op);

    while (lanes) {
        const unsigned lane = exec_first_lane(lanes);
        exec_lanes issuing = exec_lane_bit(lane);

        if (spelling->issues == ISA_COMPLETION_mbarrier) {
            issue_to_shared(warp, lane, plan);
        } else {
            /* In CUTLASS a whole warp issues the same store. That is one store, and no race. */
            if (!isa_has(spelling, ISA_MOD_reduce))
                issuing = twins_of_first(warp, lanes);
            exec_issue_in_group(
                planned(warp, issuing, plan, exec_address(warp, warp->op->operands, lane)),
                ISA_COMPLETION_bulk_group);
        }
        lanes &= ~issuing;
    }
}

static void reduce(const exec_async *async, const exec_transfer *transfer, const uint8_t *from)
{
    const isa_spelling *spelling = exec_spelling(async->op);
    const exec_update how = exec_update_of(spelling, (isa_type)async->mode);
    uint8_t *to = exec_spot_bytes(transfer->to);

    for (uint32_t at = 0; at < transfer->bytes; at += how.bytes) {
        uint64_t element = 0;

        memcpy(&element, from + at, how.bytes);
        exec_update_element(&how, transfer->to.block != NULL, to + at, element, 0);
    }
}

void exec_reduce_as(exec_async *async, isa_type type)
{
    async->reduces = true;
    async->land = reduce;
    async->mode = type;
}

bool exec_is_plain_bulk(const isa_spelling *spelling)
{
    static const isa_modifier lacking[] = {ISA_MOD_cta_group_2,
                                           ISA_MOD_ignore_oob,
                                           ISA_MOD_im2col_no_offs_w,
                                           ISA_MOD_im2col_w,
                                           ISA_MOD_im2col_w_128,
                                           ISA_MOD_mbarrier_report_validity_per_16bytes_8,
                                           ISA_MOD_mbarrier_report_validity_per_16bytes_80,
                                           ISA_MOD_mbarrier_report_validity_per_16bytes_8000,
                                           ISA_MOD_mbarrier_report_validity_per_16bytes_80000000,
                                           ISA_MOD_mbarrier_report_validity_per_element_ff,
                                           ISA_MOD_multicast_cluster_32b,
                                           ISA_MOD_override_global_address};

    return !exec_has_any(spelling, lacking, COUNT_OF(lacking)) &&
           !(isa_has(spelling, ISA_MOD_noftz) && spelling->types[0] == ISA_TYPE_f32);
}
