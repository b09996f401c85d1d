#include "exec/checks/uninitialized/collectives.h"

#include "exec/checks/uninitialized/registers.h"
#include "exec/instructions/lanewise.h"
#include "exec/instructions/sync/collectives.h"

#define FOR_EACH_PARTY(party, meeting)                                                             \
    for (const struct exec_party *(party) = (meeting)->parties;                                    \
         (party) < (meeting)->parties + (meeting)->party_count; (party)++)

/* Of the first operand that is read. Returns the lanes that have one. */
static exec_lanes gather(const exec_warp *warp, const exec_meeting *meeting, gap *values)
{
    exec_lanes found = 0;

    FOR_EACH_PARTY(party, meeting) {
        const exec_operand *operand = party->op->operands;

        while (operand < party->op->operands + party->op->operand_count && !operand->is_read)
            operand++;
        if (operand == party->op->operands + party->op->operand_count)
            continue;
        FOR_EACH_LANE(lane, party->lanes & gap_lanes(party->frame, operand->slots[0])) {
            values[lane] = gap_get(warp, party->frame, operand->slots[0], lane);
            if (!values[lane].origin.op)
                values[lane].origin.op = party->op;
            found |= exec_lane_bit(lane);
        }
    }
    return found;
}

static void shuffle(exec_warp *warp, const exec_meeting *meeting, const struct exec_party *party,
                    const gap *values, exec_lanes with_gaps)
{
    const exec_slot *slots = party->op->slots;
    const bool checks_sync = exec_checks(warp->launch->device, PTX_RUN_SYNC);
    const exec_lanes lost = party->lanes & gap_lanes(party->frame, slots[SHUFFLE_DISTANCE]);
    uint32_t sources[EXEC_LANES];

    exec_shuffle_sources(exec_spelling(party->op)->operation,
                         (const void *)(party->registers + slots[SHUFFLE_DISTANCE]),
                         (const void *)(party->registers + slots[SHUFFLE_CLAMP]), sources);
    gap_fill(warp, party->frame, slots[SHUFFLE_IS_IN_RANGE], party->lanes);
    FOR_EACH_LANE(lane, party->lanes) {
        const unsigned from = sources[lane];
        const exec_lanes present = (meeting->members[lane] & meeting->lanes) | exec_lane_bit(lane);
        gap result = {0};

        if (lost & exec_lane_bit(lane))
            result = (gap){UINT32_MAX,
                           gap_get(warp, party->frame, slots[SHUFFLE_DISTANCE], lane).origin};
        else if (checks_sync && !(present & exec_lane_bit(from)))
            result = (gap){UINT32_MAX,
                           {.op = party->op,
                            .detail = from,
                            .thread = (uint16_t)exec_thread(warp, lane),
                            .kind = GAP_FROM_SHUFFLE}};
        else if (with_gaps & exec_lane_bit(from))
            result = values[from];
        gap_set(warp, party->frame, slots[SHUFFLE_RESULT], lane, result);
    }
}

static void combine(exec_warp *warp, const exec_meeting *meeting, const struct exec_party *party,
                    const gap *values, exec_lanes with_gaps)
{
    const bool is_ballot = isa_has(exec_spelling(party->op), ISA_MOD_ballot);

    gap_fill_results(warp, party->frame, party->op, party->lanes);
    FOR_EACH_LANE(lane, with_gaps ? party->lanes : 0) {
        const exec_lanes heard = with_gaps & meeting->members[lane];

        if (heard && is_ballot)
            gap_set(warp, party->frame, party->op->slots[0], lane,
                    (gap){heard, values[exec_first_lane(heard)].origin});
        else if (heard)
            gap_spoil_results(warp, party->frame, party->op, lane,
                              values[exec_first_lane(heard)].origin);
    }
}

void gap_exchange(exec_warp *warp, const exec_meeting *meeting)
{
    const bool is_shuffle = exec_spelling(warp->op)->opcode == ISA_OP_shfl;

    if (!warp->is_watched && (!is_shuffle || meeting->is_whole))
        return;

    gap values[EXEC_LANES];
    const exec_lanes with_gaps = gather(warp, meeting, values);

    FOR_EACH_PARTY(party, meeting)
        (is_shuffle ? shuffle : combine)(warp, meeting, party, values, with_gaps);
}
