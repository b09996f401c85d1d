#include "exec/launch/probe.h"

#include "exec/launch/influence.h"

enum {
    QUIET_ROUNDS = 48, /* with nothing new, before the warps count as stuck */
    MAX_ROUNDS = 256,
    /* Warps that go past these are taken to be at work. */
    MAX_STATES_OF_WARP = 128,
    MAX_WORDS_OF_WARP = 256,
    /* The clock jumps by 2 to the power of each quiet round from this on, up to some hours. */
    FIRST_JUMP = 8,
    LAST_JUMP = 44
};

typedef struct exec_probe {
    arena *memory;
    exec_influences *influences;
    map states;
    size_t warps;
    size_t known; /* states and influences, when the round began */
    uint32_t rounds, quiet_rounds;
} exec_probe;

void exec_begin_probe(exec_worker *worker)
{
    const exec_launch *launch = worker->launch;
    arena *memory = arena_child(worker->memory);
    exec_probe *probe = ARENA_NEW(memory, exec_probe);

    probe->memory = memory;
    probe->influences = exec_influences_new(memory, launch->program);
    probe->warps = worker->clusters.count * launch->cluster_size * launch->warps;
    /* An access by a shortcut would go unseen. */
    memset(worker->shortcuts, 0, launch->program->op_count * sizeof *worker->shortcuts);
    worker->probe = probe;
    worker->is_probing = true;
    worker->has_progressed = false;
}

void exec_end_probe(exec_worker *worker)
{
    arena_free(worker->probe->memory);
    worker->is_probing = false;
    worker->probe = NULL;
    worker->watches.count = 0;
}

void exec_probe_op(exec_warp *warp, const exec_op *op)
{
    exec_learn_op(warp->worker->probe->influences, op);
}

void exec_probe_accesses(exec_warp *warp)
{
    exec_worker *worker = warp->worker;

    for (size_t i = 0; i < worker->watches.count && !worker->has_progressed; i++) {
        const exec_probe *probe = worker->probe;
        const exec_knowledge *known = exec_knowledge_of(probe->influences);

        exec_learn_access(probe->influences, warp->op, &worker->watches.items[i]);
        worker->has_progressed |= known->words_of_memory > probe->warps * MAX_WORDS_OF_WARP;
    }
    worker->watches.count = 0;
}

bool exec_probe_state(exec_warp *warp, const exec_op *op)
{
    exec_worker *worker = warp->worker;
    exec_probe *probe = worker->probe;
    uint64_t hash = hash_mix((uintptr_t)warp, op->number);

    if (worker->has_progressed)
        return false;
    for (const exec_frame *frame = warp->frame; frame; frame = frame->caller)
        hash = hash_mix(hash + (uintptr_t)frame->call, exec_hash_frame(probe->influences, frame));

    uint32_t *is_known = map_slot(probe->memory, &probe->states, hash);

    if (*is_known)
        return true;
    *is_known = true;
    worker->has_progressed |= probe->states.count > probe->warps * MAX_STATES_OF_WARP;
    return false;
}

exec_diagnosis exec_probe_round(exec_worker *worker)
{
    exec_probe *probe = worker->probe;
    const exec_knowledge *known = exec_knowledge_of(probe->influences);
    /* What is waited for may come in time, if the launch pauses first. */
    const bool skips_time = known->reads_clock && (!known->polled || worker->launch->may_time_out);
    exec_diagnosis found = {EXEC_UNDECIDED, known->polled, 0};

    probe->quiet_rounds =
        probe->known == known->size + probe->states.count ? probe->quiet_rounds + 1 : 0;
    probe->known = known->size + probe->states.count;
    if (skips_time && probe->quiet_rounds >= FIRST_JUMP && probe->quiet_rounds <= LAST_JUMP)
        worker->time_skipped += UINT64_C(1) << probe->quiet_rounds;
    if (worker->has_progressed || known->has_changed_memory || ++probe->rounds == MAX_ROUNDS)
        found.verdict = known->polled && !known->has_changed_memory ? EXEC_RESTLESS : EXEC_MOVING;
    else if (probe->quiet_rounds == QUIET_ROUNDS)
        found.verdict = EXEC_STUCK;
    else
        return found;
    found.readings = exec_hash_readings(probe->influences);
    exec_end_probe(worker);
    return found;
}
