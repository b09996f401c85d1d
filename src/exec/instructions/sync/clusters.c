/* PTX ISA: barrier.cluster, mapa and getctarank. */
#include "exec/instructions/sync/clusters.h"

#include "exec/machine/cluster_barrier.h"

ROUTINE(arrive)
{
    exec_arrive_at_cluster(warp, lanes);
}

ROUTINE(wait_for_all)
{
    exec_wait_for_cluster(warp, lanes);
}

/* Without a state space the address is generic, but a variable still stands for its shared one. */
static uint64_t window_of(const exec_op *op)
{
    return exec_spelling(op)->spaces[0] == ISA_SPACE_GENERIC ? EXEC_SHARED_WINDOW : 0;
}

/* A rank that the cluster lacks gives an address that faults when it is used. */
ROUTINE(map_to_peer)
{
    FOR_EACH_LANE(lane, lanes)
        exec_set(warp, &op->operands[0], 0, lane,
                 window_of(op) +
                     exec_in_block(exec_get(warp, &op->operands[1], 0, lane),
                                   (uint32_t)exec_get(warp, &op->operands[2], 0, lane)));
}

ROUTINE(rank_of_owner)
{
    FOR_EACH_LANE(lane, lanes) {
        const uint32_t owner =
            (uint32_t)exec_get(warp, &op->operands[1], 0, lane) >> EXEC_SHARED_BITS;

        exec_set(warp, &op->operands[0], 0, lane, owner ? owner - 1 : warp->block->rank);
    }
}

exec_binding exec_bind_cluster(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    if (spelling->participants == ISA_PARTICIPANTS_cluster)
        return (exec_binding){.routine = spelling->operation == ISA_OPERATION_barrier_arrive
                                             ? &arrive
                                             : &wait_for_all};
    if (spelling->opcode == ISA_OP_mapa)
        return (exec_binding){.routine = &map_to_peer};
    return (exec_binding){.routine = spelling->opcode == ISA_OP_getctarank ? &rank_of_owner : NULL};
}
