#include "exec/launch/probe.h"

#include "exec/machine/access.h"
#include "exec/machine/strands.h"

enum {
    QUIET_ROUNDS = 48, /* with nothing new, before the warps count as stuck */
    MAX_ROUNDS = 256,
    MAX_STATES_OF_WARP = 128,
    /* The clock jumps by 2 to the power of each quiet round from this on, up to some hours. */
    FIRST_JUMP = 8,
    LAST_JUMP = 44
};

/* What the ops that were seen to run do with a slot. */
enum {
    DECIDES = 1, /* it leads to a branch, an address, a store or another thread */
    IS_TIMED = 2
};

typedef struct decisive_slot {
    exec_slot slot;
    exec_cell cell;
} decisive_slot;

typedef VECTOR(decisive_slot) slot_list;

typedef struct exec_probe {
    arena *memory;
    bool *has_run; /* by op */
    VECTOR(const exec_op *) ops;
    size_t analysed_ops;
    bool reads_clock;
    map uses;            /* from a function's number and a slot to the flags above */
    slot_list *decisive; /* by function */
    map states;
    size_t max_states;
    uint32_t rounds, quiet_rounds;
    bool is_quiet; /* in this round */
} exec_probe;

void exec_begin_probe(exec_worker *worker)
{
    const exec_launch *launch = worker->launch;
    arena *memory = arena_child(worker->memory);
    exec_probe *probe = ARENA_NEW(memory, exec_probe);

    probe->memory = memory;
    probe->has_run = ARENA_ARRAY(memory, bool, launch->program->op_count);
    probe->decisive = ARENA_ARRAY(memory, slot_list, launch->program->function_count);
    probe->max_states =
        worker->clusters.count * launch->cluster_size * launch->warps * MAX_STATES_OF_WARP;
    /* An access by a shortcut would go unseen. */
    memset(worker->shortcuts, 0, launch->program->op_count * sizeof *worker->shortcuts);
    worker->probe = probe;
    worker->is_probing = true;
    worker->has_progressed = false;
}

void exec_probe_op(exec_warp *warp, const exec_op *op)
{
    exec_probe *probe = warp->worker->probe;

    if (probe->has_run[op->number])
        return;
    probe->has_run[op->number] = true;
    probe->is_quiet = false;
    probe->reads_clock |= op->reads_clock;
    VECTOR_PUSH(probe->memory, &probe->ops, op);
}

void exec_probe_writes(exec_worker *worker)
{
    while (worker->watches.count > 0) {
        const exec_watch watch = VECTOR_POP(&worker->watches);

        worker->has_progressed |= exec_hash_bytes(watch.bytes, watch.size) != watch.hash;
    }
}

/* Returns whether the flag is new to the slot. */
static bool mark(exec_probe *probe, const exec_op *op, exec_slot slot, exec_cell cell,
                 uint32_t flag)
{
    uint32_t *flags = map_slot(probe->memory, &probe->uses, map_pair(op->function->number, slot));

    if (*flags & flag)
        return false;
    *flags |= flag;
    if (flag == DECIDES)
        VECTOR_PUSH(probe->memory, &probe->decisive[op->function->number],
                    (decisive_slot){slot, cell});
    return true;
}

static bool has_flag(const exec_probe *probe, const exec_function *function, exec_slot slot,
                     uint32_t flag)
{
    return map_get(&probe->uses, map_pair(function->number, slot)) & flag;
}

/* Whether any slot that the op writes, or else any that it reads, has the flag. */
static bool any_has(const exec_probe *probe, const exec_op *op, bool written, uint32_t flag)
{
    for (const exec_operand *at = op->operands; at < op->operands + op->operand_count; at++) {
        for (uint32_t i = 0; (written ? at->is_written : at->is_read) && i < at->count; i++) {
            if (has_flag(probe, op->function, at->slots[i], flag))
                return true;
        }
    }
    return false;
}

static bool mark_all(exec_probe *probe, const exec_op *op, bool written, uint32_t flag)
{
    bool is_new = !written && mark(probe, op, op->guard, EXEC_PREDICATE, flag);

    for (const exec_operand *at = op->operands; at < op->operands + op->operand_count; at++) {
        for (uint32_t i = 0; (written ? at->is_written : at->is_read) && i < at->count; i++)
            is_new |= mark(probe, op, at->slots[i], at->cell, flag);
    }
    return is_new;
}

/* Whether the op only computes registers from registers, or waits. */
static bool has_no_effect(const exec_op *op)
{
    return op->is_helper ||
           (op->form && (op->form->is_arithmetic || exec_spelling(op)->opcode == ISA_OP_nanosleep));
}

static void analyse(exec_probe *probe)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < probe->ops.count; i++) {
            const exec_op *forward = probe->ops.items[i];
            const exec_op *backward = probe->ops.items[probe->ops.count - 1 - i];

            if (forward->reads_clock ||
                (has_no_effect(forward) && any_has(probe, forward, false, IS_TIMED)))
                has_changed |= mark_all(probe, forward, true, IS_TIMED);
            if (!has_no_effect(backward) || any_has(probe, backward, true, DECIDES))
                has_changed |= mark_all(probe, backward, false, DECIDES);
        }
    }
    probe->analysed_ops = probe->ops.count;
}

static uint64_t hash_frame(const exec_probe *probe, const exec_frame *frame)
{
    const exec_function *function = frame->function;
    const slot_list *slots = &probe->decisive[function->number];
    uint64_t hash = exec_hash_bytes(frame->locals, (uint64_t)function->local_bytes * EXEC_LANES);

    for (const decisive_slot *at = slots->items; at && at < slots->items + slots->count; at++) {
        if (!has_flag(probe, function, at->slot, IS_TIMED))
            hash = hash_mix(
                hash, exec_hash_bytes(frame->registers + at->slot, exec_slot_bytes(at->cell)));
    }
    for (unsigned lane = 0; frame->allocas && lane < EXEC_LANES; lane++) {
        for (const exec_alloca *added = frame->allocas[lane]; added; added = added->earlier)
            hash = hash_mix(hash, exec_hash_bytes(added->region.bytes, added->region.size));
    }
    return hash;
}

bool exec_probe_state(exec_warp *warp, const exec_op *op)
{
    exec_worker *worker = warp->worker;
    exec_probe *probe = worker->probe;
    uint64_t hash = hash_mix((uintptr_t)warp, op->number);

    if (worker->has_progressed)
        return false;
    if (probe->analysed_ops < probe->ops.count)
        analyse(probe);
    for (const exec_frame *frame = warp->frame; frame; frame = frame->caller)
        hash = hash_mix(hash + (uintptr_t)frame->call, hash_frame(probe, frame));

    uint32_t *is_known = map_slot(probe->memory, &probe->states, hash);

    if (*is_known)
        return true;
    *is_known = true;
    probe->is_quiet = false;
    worker->has_progressed |= probe->states.count > probe->max_states;
    return false;
}

exec_verdict exec_probe_round(exec_worker *worker)
{
    exec_probe *probe = worker->probe;
    exec_verdict verdict = EXEC_UNDECIDED;

    probe->quiet_rounds = probe->is_quiet ? probe->quiet_rounds + 1 : 0;
    probe->is_quiet = true;
    if (probe->reads_clock && probe->quiet_rounds >= FIRST_JUMP && probe->quiet_rounds <= LAST_JUMP)
        worker->time_skipped += UINT64_C(1) << probe->quiet_rounds;

    if (worker->has_progressed || ++probe->rounds == MAX_ROUNDS)
        verdict = EXEC_MOVING;
    else if (probe->quiet_rounds == QUIET_ROUNDS)
        verdict = EXEC_STUCK;
    if (verdict != EXEC_UNDECIDED) {
        worker->is_probing = false;
        worker->probe = NULL;
        arena_free(probe->memory);
    }
    return verdict;
}
