#include "exec/machine/strands.h"

enum {
    /* After this many rounds that poll, a loop yields though it has not seen the same twice. */
    PATIENCE = 256
};

/* Inlined, so that the strand is never built on the stack. */
static inline __attribute__((always_inline)) void add(exec_warp *warp, exec_strand added)
{
    exec_strand *same = warp->strands;
    exec_strand *const end = same + warp->strand_count;

    while (same < end && (same->op != added.op || same->frame != added.frame ||
                          same->wait != added.wait || same->key != added.key))
        same++;
    if (same == end) {
        warp->strand_count++;
        *same = added;
    } else {
        same->lanes |= added.lanes;
        same->has_yielded &= added.has_yielded;
    }
    if (!same->wait && !same->has_yielded)
        warp->rival = exec_min(warp->rival, exec_priority(same->frame, same->op));
}

static void drop(exec_warp *warp, exec_strand *strand)
{
    if (strand != &warp->strands[--warp->strand_count])
        *strand = warp->strands[warp->strand_count];
}

void exec_send(exec_warp *warp, exec_lanes lanes, exec_frame *frame, const exec_op *target)
{
    exec_detach(warp, lanes);
    add(warp, (exec_strand){.op = target, .frame = frame, .lanes = lanes});
}

/* Ends a round of a loop that has polled. */
static bool is_spinning(exec_warp *warp)
{
    const bool repeats = warp->polled == warp->last_polled;

    warp->last_polled = warp->polled;
    warp->polled = 0;
    return repeats || ++warp->poll_count % PATIENCE == 0;
}

void exec_jump(exec_warp *warp, exec_lanes lanes, const exec_op *target)
{
    const bool yields = warp->polled && target <= warp->op && is_spinning(warp);

    if (lanes == warp->lanes && !yields) {
        warp->next = target;
        return;
    }
    exec_detach(warp, lanes);
    add(warp,
        (exec_strand){.op = target, .frame = warp->frame, .lanes = lanes, .has_yielded = yields});
}

void exec_block_lanes(exec_warp *warp, exec_lanes lanes, const exec_wait *wait, uint64_t key)
{
    exec_detach(warp, lanes);
    add(warp, (exec_strand){
                  .op = warp->op, .frame = warp->frame, .lanes = lanes, .wait = wait, .key = key});
}

exec_lanes exec_waiting(const exec_warp *warp, const exec_wait *wait, uint64_t key)
{
    exec_lanes lanes = 0;

    for (uint32_t i = 0; i < warp->strand_count; i++) {
        if (warp->strands[i].wait == wait && warp->strands[i].key == key)
            lanes |= warp->strands[i].lanes;
    }
    return lanes;
}

static void unblock(exec_warp *warp, exec_lanes lanes, unsigned skipped_ops)
{
    for (uint32_t i = warp->strand_count; i-- > 0;) {
        exec_strand *strand = &warp->strands[i];
        const exec_strand ready = {
            .op = strand->op + skipped_ops, .frame = strand->frame, .lanes = strand->lanes & lanes};

        if (!strand->wait || !ready.lanes)
            continue;
        strand->lanes &= ~lanes;
        if (!strand->lanes)
            drop(warp, strand);
        add(warp, ready);
        /* If this warp is running, its lanes may now have company. */
        if (warp->lanes)
            exec_detach(warp, 0);
    }
}

void exec_wake(exec_warp *warp, exec_lanes lanes)
{
    unblock(warp, lanes, 1);
}

void exec_retry(exec_warp *warp, exec_lanes lanes)
{
    unblock(warp, lanes, 0);
}

void exec_poll(exec_warp *warp, uint64_t seen)
{
    warp->polled = hash_mix(warp->polled + warp->op->number, seen) | 1;
    warp->polled_at = (exec_strand){.op = warp->op, .frame = warp->frame, .lanes = warp->lanes};
}

void exec_poll_for(exec_warp *warp, exec_lanes lanes, const exec_wait *wait, uint64_t key)
{
    exec_poll(warp, key);
    warp->polled_at = (exec_strand){
        .op = warp->op, .frame = warp->frame, .lanes = lanes, .wait = wait, .key = key};
}

void exec_suspend(exec_warp *warp, const exec_op *next, bool yields)
{
    if (warp->lanes)
        add(warp,
            (exec_strand){
                .op = next, .frame = warp->frame, .lanes = warp->lanes, .has_yielded = yields});
    warp->lanes = 0;
}

bool exec_resume(exec_warp *warp)
{
    exec_strand *foremost = NULL;
    uint64_t least = EXEC_NO_RIVAL;

    warp->rival = EXEC_NO_RIVAL;
    FOR_EACH_STRAND(strand, warp) {
        if (strand->wait || strand->has_yielded)
            continue;
        if (warp->strand_count == 1) {
            foremost = strand;
            break;
        }

        const uint64_t priority = exec_priority(strand->frame, strand->op);

        warp->rival = exec_min(warp->rival, exec_max(priority, least));
        if (priority < least) {
            least = priority;
            foremost = strand;
        }
    }
    if (!foremost) {
        FOR_EACH_STRAND(strand, warp)
            strand->has_yielded = false;
        return false;
    }
    warp->op = foremost->op;
    warp->frame = foremost->frame;
    warp->registers = foremost->frame->registers;
    warp->lanes = foremost->lanes;
    drop(warp, foremost);
    return true;
}

void exec_resume_lanes(exec_warp *warp, exec_lanes lanes)
{
    exec_strand *strand = warp->strands;

    while (!(strand->lanes & lanes))
        strand++;
    warp->op = strand->op;
    warp->frame = strand->frame;
    warp->registers = strand->frame->registers;
    warp->lanes = lanes;
    strand->lanes &= ~lanes;
    if (!strand->lanes)
        drop(warp, strand);
}
