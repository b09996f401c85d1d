#include "exec/launch/turn.h"

#include "exec/launch/probe.h"
#include "exec/machine/frames.h"
#include "exec/machine/observer.h"
#include "exec/machine/strands.h"

enum {
    /* A strand that has run this many ops gives way, in case it spins in a way that exec_poll()
     * does not see. */
    LONGEST_HOLD = 1 << 19
};

static inline exec_lanes guarded_lanes(const exec_warp *warp, const exec_op *op)
{
    return warp->lanes & (exec_predicate(warp, op->guard) ^ op->guard_flip);
}

/* These two run ops up to the end of a block, or up to one that sets `next`. They return the op
 * after the last. */

__attribute__((always_inline)) static inline const exec_op *run_block(exec_warp *warp,
                                                                      const exec_op *op)
{
    if (op->is_settled && op->following)
        op = op->following;
    for (;;) {
        for (const exec_lanes all = warp->lanes; op->is_simple; op = op->following) {
            warp->op = op;
            op->run(warp, op, all);
        }

        const exec_lanes lanes = guarded_lanes(warp, op);
        const exec_op *following = op->following;

        warp->op = op;
        if (lanes)
            op->run(warp, op, lanes);
        if (!following || warp->next)
            return op + 1;
        op = following;
    }
}

NOT_INLINED static const exec_op *run_block_observed(exec_warp *warp, const exec_op *op)
{
    do {
        warp->op = op;
        EXEC_NOTIFY(warp->launch, before_op, warp, op, guarded_lanes(warp, op));

        const exec_lanes lanes = guarded_lanes(warp, op);

        if (warp->worker->is_probing)
            exec_probe_op(warp, op);
        if (lanes)
            op->run(warp, op, lanes);
        if (warp->worker->watches.count > 0)
            exec_probe_accesses(warp);
        EXEC_NOTIFY(warp->launch, after_op, warp, op, lanes);
    } while (!op++->ends_block && !warp->next &&
             !(warp->launch->steer && exec_starts_instruction(op)));
    return op;
}

/* Inlined, so that most launches pay no call for each strand, and no test of `is_observed`. */
__attribute__((always_inline)) static inline int64_t run_strand(exec_warp *warp, int64_t budget,
                                                                bool is_observed)
{
    const bool is_probing = is_observed && warp->worker->is_probing;
    const exec_op *op = warp->op;
    bool yields = false;

    /* Recursion, and long stretches of code, get somewhere without starting a loop again. */
    if (is_probing)
        exec_probe_state(warp, op);
    do {
        warp->next = NULL;

        const exec_op *end =
            is_observed || warp->is_watched ? run_block_observed(warp, op) : run_block(warp, op);

        budget -= end - op;
        warp->clock += (uint64_t)(end - op);
        op = warp->next ? warp->next : end;
        yields = is_probing && warp->lanes && op < end && exec_probe_state(warp, op);
    } while (warp->lanes && budget > 0 && !yields &&
             (warp->rival == EXEC_NO_RIVAL || exec_priority(warp->frame, op) < warp->rival));
    if (budget <= 0 && warp->held > LONGEST_HOLD) {
        warp->held = 0;
        yields = true;
    }
    exec_suspend(warp, op, yields);
    return budget;
}

int64_t exec_run_strand(exec_warp *warp, int64_t budget)
{
    return run_strand(warp, budget, true);
}

/* A warp takes a frame only now, so one that never waits passes it on to the next while it is in
 * the host's cache. */
void exec_start_warp(exec_warp *warp)
{
    warp->has_started = true;
    warp->frame = exec_enter_kernel(warp);
    warp->registers = warp->frame->registers;
    warp->op = warp->frame->function->ops;
    warp->lanes = warp->live;
    EXEC_NOTIFY(warp->launch, on_call, warp, warp->frame, warp->live);
    exec_suspend(warp, warp->op, false);
}

exec_turn exec_run_warp(exec_warp *warp, int64_t budget)
{
    int64_t left = budget;

    if (!warp->has_started)
        exec_start_warp(warp);
    if (warp->launch->observes_ops || warp->worker->is_probing) {
        while (left > 0 && exec_resume(warp))
            left = (warp->launch->steer ? warp->launch->steer : exec_run_strand)(warp, left);
    } else {
        while (left > 0 && exec_resume(warp))
            left = run_strand(warp, left, false);
    }
    warp->worker->work += (uint64_t)(budget - left);
    if (left <= 0) {
        warp->held += (uint32_t)budget;
        return EXEC_TURN_WORKED;
    }
    FOR_EACH_STRAND(strand, warp) {
        if (!strand->wait)
            return EXEC_TURN_SPUN;
    }
    return left < budget ? EXEC_TURN_WORKED : EXEC_TURN_IDLE;
}
