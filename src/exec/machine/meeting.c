#include "exec/machine/meeting.h"

#include <inttypes.h>

#include "exec/machine/observer.h"
#include "exec/machine/strands.h"

static const exec_word *members_at(const exec_op *op, const uint8_t *registers)
{
    return (const exec_word *)(const void *)(registers +
                                             op->operands[op->operand_count - 1].slots[0]);
}

static void explain_convergence(buffer *text, const exec_warp *warp, const exec_strand *strand)
{
    buffer_format(text, "the other lanes of its warp (0x%08" PRIx32 ") to reach '%s'",
                  warp->live & ~strand->lanes, exec_spelling(strand->op)->text);
}

static void explain_meeting(buffer *text, const exec_warp *warp, const exec_strand *strand)
{
    const exec_lanes members =
        members_at(strand->op, strand->frame->registers)[exec_first_lane(strand->lanes)];

    buffer_format(text, "the lanes 0x%08" PRIx32 " of its mask 0x%08" PRIx32 " to reach '%s'",
                  members & warp->live & ~strand->lanes, members, exec_spelling(strand->op)->text);
}

static const exec_wait for_convergence = {.is_for_lanes = true, .explain = explain_convergence};
static const exec_wait for_members = {.is_for_lanes = true, .explain = explain_meeting};

static exec_lanes converged(exec_warp *warp)
{
    exec_notify_sync(warp,
                     (exec_sync){.kind = EXEC_SYNC_MEET, .op = warp->op, .lanes = warp->live});
    return warp->live;
}

exec_lanes exec_converge(exec_warp *warp, exec_lanes lanes)
{
    if (lanes == warp->live)
        return converged(warp);
    FOR_EACH_STRAND(strand, warp) {
        if (strand->wait == &for_convergence && strand->op == warp->op &&
            strand->frame == warp->frame && (strand->lanes | lanes) == warp->live) {
            warp->strand_count = 0;
            warp->lanes = warp->live;
            return converged(warp);
        }
    }
    exec_block_lanes(warp, lanes, &for_convergence, 0);
    return 0;
}

static exec_lanes named_by(const exec_word *members, exec_lanes lanes)
{
    exec_lanes named = 0;

    if (lanes == EXEC_ALL_LANES)
        return lanes;
    FOR_EACH_LANE(lane, lanes)
        named |= members[lane];
    return named;
}

/* Adds those who wait at the same kind of op, and lists every party's masks. */
static exec_lanes gather_parties(exec_warp *warp, exec_meeting *meeting, uint64_t kind)
{
    exec_lanes present = 0;

    FOR_EACH_STRAND(strand, warp) {
        if (strand->wait == &for_members && strand->key == kind)
            meeting->parties[meeting->party_count++] = (struct exec_party){
                strand->op, strand->frame, strand->frame->registers, strand->lanes};
    }
    memset(meeting->gathered_members, 0, sizeof meeting->gathered_members);
    for (uint32_t i = 0; i < meeting->party_count; i++) {
        const struct exec_party *party = &meeting->parties[i];

        FOR_EACH_LANE(lane, party->lanes)
            meeting->gathered_members[lane] = members_at(party->op, party->registers)[lane];
        present |= party->lanes;
    }
    meeting->members = meeting->gathered_members;
    return present;
}

/* The lanes whose live members are all present, and name the same mask. */
static exec_lanes complete_groups(const exec_word *members, exec_lanes present, exec_lanes live)
{
    exec_lanes complete = 0;

    for (exec_lanes left = present; left;) {
        const exec_lanes mask = members[exec_first_lane(left)];
        exec_lanes group = 0;

        FOR_EACH_LANE(lane, left)
            group |= members[lane] == mask ? exec_lane_bit(lane) : 0;
        if (!(mask & live & ~group))
            complete |= group;
        left &= ~group;
    }
    return complete;
}

static void announce(exec_warp *warp, const exec_meeting *meeting)
{
    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_MEET,
                                       .op = warp->op,
                                       .lanes = meeting->lanes,
                                       .members = meeting->members,
                                       .meeting = meeting});
}

static bool all_name_all(const exec_word *members)
{
    exec_lanes common = EXEC_ALL_LANES;

    for (unsigned lane = 0; lane < EXEC_LANES; lane++)
        common &= members[lane];
    return common == EXEC_ALL_LANES;
}

NOT_INLINED static bool meet_in_part(exec_warp *warp, exec_meeting *meeting)
{
    const exec_op *op = warp->op;
    const exec_lanes lanes = meeting->lanes;

    exec_notify_sync(
        warp, (exec_sync){
                  .kind = EXEC_SYNC_REACH, .op = op, .lanes = lanes, .members = meeting->members});
    if (named_by(meeting->members, lanes) & warp->live & ~lanes) {
        const uint64_t kind = (uintptr_t)exec_spelling(op);
        const exec_lanes present = gather_parties(warp, meeting, kind);

        meeting->lanes = complete_groups(meeting->members, present, warp->live);
        for (uint32_t i = 0; i < meeting->party_count; i++)
            meeting->parties[i].lanes &= meeting->lanes;
        exec_wake(warp, meeting->lanes & ~lanes);
        if (lanes & ~meeting->lanes)
            exec_block_lanes(warp, lanes & ~meeting->lanes, &for_members, kind);
    }
    if (meeting->lanes)
        announce(warp, meeting);
    return meeting->lanes != 0;
}

bool exec_meet(exec_warp *warp, exec_lanes lanes, exec_meeting *meeting)
{
    const exec_op *op = warp->op;

    meeting->lanes = lanes;
    meeting->members = members_at(op, warp->registers);
    meeting->party_count = 1;
    meeting->parties[0] = (struct exec_party){op, warp->frame, warp->registers, lanes};
    /* With all lanes there, none has to wait, and only observers care whom each names. */
    if (lanes == EXEC_ALL_LANES && warp->launch->observer_count == 0)
        return true;
    meeting->is_whole = lanes == EXEC_ALL_LANES && all_name_all(meeting->members);
    if (meeting->is_whole)
        announce(warp, meeting);
    return meeting->is_whole || meet_in_part(warp, meeting);
}

void exec_meet_as_they_are(exec_warp *warp, exec_lanes lanes, exec_meeting *meeting)
{
    meeting->lanes = lanes;
    meeting->members = meeting->gathered_members;
    meeting->is_whole = lanes == EXEC_ALL_LANES;
    meeting->party_count = 1;
    meeting->parties[0] = (struct exec_party){warp->op, warp->frame, warp->registers, lanes};
    for (unsigned lane = 0; lane < EXEC_LANES; lane++)
        meeting->gathered_members[lane] = lanes;
    announce(warp, meeting);
}
