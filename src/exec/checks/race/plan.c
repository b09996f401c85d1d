#include "exec/checks/race/plan.h"

#include "exec/checks/race/idioms.h"

typedef struct planner {
    race_launch *plan;
    uint32_t channels; /* a bit for each that is in use, up to RACE_FIRST_MBARRIER */
    bool orders_device;
} planner;

static race_op describe(const exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    const isa_ordering ordering = spelling->ordering;
    const bool is_both = ordering == ISA_ORDERING_acq_rel || ordering == ISA_ORDERING_sc;
    const bool is_strong = ordering > ISA_ORDERING_weak;

    return (race_op){
        .op = op,
        .scope = is_strong ? spelling->scope : ISA_SCOPE_NONE,
        .acquires = is_both || ordering == ISA_ORDERING_acquire,
        .releases = is_both || ordering == ISA_ORDERING_release,
        .observes = is_strong && spelling->opcode != ISA_OP_red,
        .has_mbarrier = exec_operand_for(op, ISA_PURPOSE_mbarrier) != NULL,
    };
}

static uint32_t channels_of(const isa_spelling *spelling)
{
    const uint32_t fenced = 1U << RACE_FENCED_SHARED | 1U << RACE_FENCED_GLOBAL;

    switch (spelling->issues) {
    case ISA_COMPLETION_NONE:
        return 0;
    case ISA_COMPLETION_copy_group:
        return 1U << RACE_COPIES;
    case ISA_COMPLETION_wgmma_group:
        return 1U << RACE_FENCED_SHARED | 1U << RACE_WGMMA;
    case ISA_COMPLETION_mbarrier:
        return fenced | 1U << RACE_FIRST_MBARRIER;
    default:
        return fenced | 1U << RACE_BULK_READS | 1U << RACE_BULK_WRITES;
    }
}

static void take_in(planner *it, const race_op *op)
{
    const isa_spelling *spelling = exec_spelling(op->op);
    const bool is_barrier = isa_has_effect(spelling, ISA_EFFECT_barrier);

    it->channels |= channels_of(spelling);
    it->plan->has_barriers |= is_barrier;
    if ((op->acquires || op->releases) && !is_barrier && !op->has_mbarrier &&
        spelling->participants == ISA_PARTICIPANTS_NONE && !spelling->fenced_proxy) {
        it->plan->has_patterns = true;
        it->orders_device |= op->scope >= ISA_SCOPE_gpu;
    }
}

static void place_agents(race_launch *plan, uint32_t channels)
{
    uint8_t count = 1;

    for (unsigned channel = RACE_THREADS + 1; channel < RACE_FIRST_MBARRIER; channel++) {
        if (channels >> channel & 1)
            plan->places[channel] = count++;
    }
    plan->first_mbarrier_agent = count * plan->cluster_warps;
    plan->mbarrier_agents =
        channels >> RACE_FIRST_MBARRIER ? RACE_CHANNELS - RACE_FIRST_MBARRIER : 0;
    plan->agents = plan->first_mbarrier_agent + plan->mbarrier_agents;
}

race_launch *race_plan(exec_launch *launch)
{
    const exec_program *program = launch->program;
    race_op *ops = ARENA_ARRAY(launch->memory, race_op, program->op_count);
    planner it = {.plan = ARENA_NEW(launch->memory, race_launch)};

    for (uint32_t i = 0; i < program->function_count; i++) {
        const exec_function *function = &program->functions[i];

        for (const exec_op *op = function->ops; op < function->ops + function->op_count; op++) {
            ops[op->number].op = op;
            if (op->form && !op->is_helper && exec_spelling(op)->effects) {
                ops[op->number] = describe(op);
                take_in(&it, &ops[op->number]);
            }
        }
        race_excuse_loads(launch->memory, function, ops);
    }
    it.plan->ops = ops;
    it.plan->cluster_warps = launch->cluster_size * launch->warps;
    it.plan->has_plain_blocks = launch->cluster_size == 1 && !it.channels;
    place_agents(it.plan, it.channels);

    /* An access and the view that it passes on must be one step for all other threads. */
    if (it.orders_device)
        launch->worker_count = 1;
    return it.plan;
}
