/* PTX ISA, "Parallel Synchronization and Communication Instructions": bar, barrier, membar, fence.
 */
#include "exec/instructions/sync/barriers.h"

#include <inttypes.h>

#include "exec/machine/barrier.h"
#include "exec/machine/meeting.h"
#include "exec/machine/observer.h"
#include "exec/machine/report.h"

/* The `data` of an op. */
typedef struct barrier_operands {
    const exec_operand *id, *count; /* the second may be NULL */
} barrier_operands;

static void prepare_barrier(const exec_preparation *with, exec_op *op)
{
    barrier_operands *found = ARENA_NEW(with->memory, barrier_operands);

    found->id = exec_operand_for(op, ISA_PURPOSE_barrier_id);
    found->count = exec_operand_for(op, ISA_PURPOSE_thread_count);
    op->data = found;
}

ROUTINE(block_barrier)
{
    const unsigned first = exec_first_lane(lanes);
    const barrier_operands *given = op->data;
    const uint32_t id = (uint32_t)exec_get(warp, given->id, 0, first);
    const uint32_t threads = given->count ? (uint32_t)exec_get(warp, given->count, 0, first) : 0;

    if (id >= EXEC_BARRIERS)
        exec_fault(warp, first, PTX_RUN_SYNC, "there is no barrier %" PRIu32 "; a block has %d", id,
                   EXEC_BARRIERS);
    if (threads % EXEC_LANES != 0)
        exec_fault(warp, first, PTX_RUN_SYNC,
                   "the barrier's count of %" PRIu32 " threads is not a multiple of %d", threads,
                   EXEC_LANES);
    exec_reach_barrier(warp, lanes, id, threads);
}

ROUTINE(warp_barrier)
{
    exec_meeting meeting;

    exec_meet(warp, lanes, &meeting);
}

ROUTINE(fence)
{
    /* A cluster has one thread of the host, so only a wider scope needs ordering there. */
    if (exec_spelling(op)->scope >= ISA_SCOPE_gpu)
        atomic_fetch_add(&warp->launch->fences, 1);
    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_FENCE, .op = op, .lanes = lanes});
}

static exec_barrier_mode mode_of(const isa_spelling *spelling)
{
    if (isa_has(spelling, ISA_MOD_popc))
        return EXEC_BARRIER_COUNT;
    if (isa_has(spelling, ISA_MOD_red))
        return isa_has(spelling, ISA_MOD_and) ? EXEC_BARRIER_ALL : EXEC_BARRIER_ANY;
    return spelling->operation == ISA_OPERATION_barrier_arrive ? EXEC_BARRIER_ARRIVE
                                                               : EXEC_BARRIER_SYNC;
}

exec_binding exec_bind_barrier(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    switch (spelling->opcode) {
    case ISA_OP_bar:
    case ISA_OP_barrier:
        if (spelling->participants == ISA_PARTICIPANTS_cta)
            return (exec_binding){
                .routine = &block_barrier, .mode = mode_of(spelling), .prepare = prepare_barrier};
        return (exec_binding){.routine = spelling->participants == ISA_PARTICIPANTS_member_mask
                                             ? &warp_barrier
                                             : NULL};
    case ISA_OP_membar:
    case ISA_OP_fence:
        return (exec_binding){.routine = &fence};
    default:
        return (exec_binding){0};
    }
}
