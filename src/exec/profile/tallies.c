#include "exec/profile/tallies.h"

#include "exec/machine/report.h"
#include "exec/profile/session.h"

static call_chain *add_chain(arena *memory, call_chains *chains, call_chain *caller,
                             const exec_frame *frame)
{
    call_chain *chain = ARENA_NEW(memory, call_chain);

    *chain = (call_chain){frame->function, frame->call, caller,
                          .tallies = ARENA_ARRAY(memory, tally, frame->function->op_count)};
    *(chains->last ? &chains->last->next : &chains->first) = chain;
    return chains->last = chain;
}

call_chain *tallies_enter(arena *memory, call_chains *chains, call_chain *caller,
                          const exec_frame *frame)
{
    if (!caller)
        return chains->first ? chains->first : add_chain(memory, chains, NULL, frame);

    call_chain **link = &tally_of(caller, frame->call)->first_callee;

    for (; *link; link = &(*link)->next_sibling) {
        if ((*link)->function == frame->function)
            return *link;
    }
    /* Else recursion would make a chain for nearly every call. */
    for (call_chain *earlier = caller; earlier; earlier = earlier->caller) {
        if (earlier->function == frame->function)
            return earlier;
    }
    return *link = add_chain(memory, chains, caller, frame);
}

static void fill_values(const ptx_run_profile *profile, const exec_op *op, const tally *counted,
                        uint64_t values[PROFILE_COUNTER_COUNT])
{
    uint64_t once[COUNTER_COUNT] = {0};

    count_instruction(exec_spelling(op), once);
    for (size_t i = 0; i < PROFILE_COUNTER_COUNT; i++) {
        const uint64_t value = i < INSTRUCTION_COUNTER_COUNT
                                   ? once[i] * counted->executions
                                   : counted->values[i - INSTRUCTION_COUNTER_COUNT];

        values[i] = profile->is_chosen[i] ? value : 0;
    }
}

static void deliver_chain(arena *memory, const exec_launch *launch, call_chain *chain)
{
    const ptx_run_profile *profile = launch->device->profile;
    uint64_t values[PROFILE_COUNTER_COUNT];
    ptx_run_cost cost = {launch->module, .values = values, .entries = chain->entries};

    if (profile->on_cost && chain->caller)
        chain->stack = exec_stack_at(memory, launch->module, chain->call, chain->caller->stack);
    for (uint32_t number = 0; number < chain->function->op_count; number++) {
        const exec_op *op = &chain->function->ops[number];

        if (chain->tallies[number].values[RUN_WARP_INSTRUCTIONS] == 0)
            continue;
        fill_values(profile, op, &chain->tallies[number], values);
        for (size_t i = 0; i < PROFILE_COUNTER_COUNT; i++)
            profile->open->values[i] += values[i];
        if (!profile->on_cost)
            continue;
        cost.stack = exec_stack_at(memory, launch->module, op, chain->stack);
        profile->on_cost(profile->context, &cost);
        cost.entries = 0;
    }
}

static void add_size(const ptx_run_profile *profile, run_counter_id id, uint64_t value)
{
    const size_t index = INSTRUCTION_COUNTER_COUNT + (size_t)id;

    profile->open->values[index] += profile->is_chosen[index] ? value : 0;
}

typedef struct delivery {
    const exec_launch *launch;
    const call_chains *chains;
} delivery;

static void deliver(arena *memory, void *context)
{
    const delivery *job = context;
    const exec_launch *launch = job->launch;

    add_size(launch->device->profile, RUN_LAUNCHES, 1);
    add_size(launch->device->profile, RUN_THREADS,
             launch->cluster_count * launch->cluster_size * launch->threads);
    for (call_chain *chain = job->chains->first; chain; chain = chain->next)
        deliver_chain(memory, launch, chain);
}

ptx_status tallies_deliver(const exec_launch *launch, const call_chains *chains)
{
    return arena_scratch(NULL, deliver, &(delivery){launch, chains});
}
