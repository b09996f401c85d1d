#include "exec/checks/uninitialized/forks.h"

#include "exec/checks/uninitialized/registers.h"

enum {
    MAX_OPS = 256 /* of a fork */
};

/* The ops that the ways reach, by rank. That puts each after all that lead to it. */
typedef struct ways {
    const exec_op *ops[MAX_OPS];
    size_t count;
} ways;

/* False if that closes a loop, or there is no room. */
static bool reach(ways *it, const exec_op *from, const exec_op *to)
{
    size_t at = it->count;

    if (to->rank <= from->rank || it->count == MAX_OPS)
        return false;
    while (it->ops[at - 1]->rank > to->rank)
        at--;
    if (it->ops[at - 1] != to) {
        memmove(&it->ops[at + 1], &it->ops[at], (it->count++ - at) * sizeof(const exec_op *));
        it->ops[at] = to;
    }
    return true;
}

static bool go_past(ways *it, const exec_op *op)
{
    if (!op->form)
        return false;
    if (gap_is_arithmetic(op))
        return reach(it, op, op + 1);
    return exec_spelling(op)->opcode == ISA_OP_bra && reach(it, op, op->data) &&
           ((op->guard == EXEC_TRUE_SLOT && !op->guard_flip) || reach(it, op, op + 1));
}

/* The ways have joined when only one op is left to go past. That is then the last. */
static bool find_ways(ways *it, const exec_op *branch)
{
    size_t passed = 0;

    it->ops[0] = branch;
    it->count = 1;
    do {
        if (!go_past(it, it->ops[passed++]))
            return false;
    } while (passed + 1 < it->count);
    return true;
}

bool gap_enter_fork(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    gap_frame *gaps = gap_frame_of(warp->frame);
    ways found;

    if (!find_ways(&found, op))
        return false;
    if (!gaps->joins)
        gaps->joins = ARENA_ARRAY(warp->worker->memory, const exec_op *, EXEC_LANES);
    gaps->forked |= lanes;
    FOR_EACH_LANE(lane, lanes) {
        const gap_origin origin = gap_get(warp, warp->frame, op->guard, lane).origin;

        gaps->joins[lane] = found.ops[found.count - 1];
        for (size_t i = 0; i + 1 < found.count; i++)
            gap_spoil_results(warp, warp->frame, found.ops[i], lane, origin);
    }
    return true;
}

exec_lanes gap_lanes_in_forks(exec_warp *warp, const exec_op *op)
{
    gap_frame *gaps = gap_frame_of(warp->frame);

    FOR_EACH_LANE(lane, gaps->forked & warp->lanes) {
        if (gaps->joins[lane] == op)
            gaps->forked &= ~exec_lane_bit(lane);
    }
    return gaps->forked & warp->lanes;
}
