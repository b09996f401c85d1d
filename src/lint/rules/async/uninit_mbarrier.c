#include "analysis/threads/reach.h"
#include "lint/protocol/paths.h"
#include "lint/protocol/places.h"

static bool is_mbarrier(const isa_spelling *spelling, const isa_operand *description)
{
    (void)spelling;
    return description->purpose == ISA_PURPOSE_mbarrier;
}

static bool is_init(const isa_spelling *spelling, const isa_operand *description)
{
    return is_mbarrier(spelling, description) && spelling->operation == ISA_OPERATION_mbarrier_init;
}

static bool is_use(const isa_spelling *spelling, const isa_operand *description)
{
    return is_mbarrier(spelling, description) && !is_init(spelling, description);
}

static bool takes_mbarrier(const isa_spelling *spelling)
{
    return lint_has_operand(spelling, is_mbarrier);
}

static path_event warp_event(const isa_spelling *spelling)
{
    return lint_may_wait_for_threads(spelling) || isa_has_effect(spelling, ISA_EFFECT_barrier)
               ? PATH_SETTLES
               : PATH_PASSES;
}

static path_event block_event(const isa_spelling *spelling)
{
    return spelling->participants == ISA_PARTICIPANTS_member_mask ? PATH_PASSES
                                                                  : warp_event(spelling);
}

/* What a use has to do with the instructions that may initialise its mbarrier. */
typedef struct use_facts {
    const lint_place *init; /* the first of them; NULL if there is none */
    bool comes_first;       /* before all of them, in every thread */
    uint32_t stranger;      /* a thread that runs the use and none of them; or NO_INDEX */
    uint32_t far_stranger;  /* likewise, with none of them in its warp */
} use_facts;

typedef struct init_check {
    lint_context *lint;
    lint_places inits, uses;
    use_facts *facts; /* by index in `uses` */

    bool crosses_warps;     /* the search is about far strangers */
    const lint_place *init; /* that it starts at; NULL for the entry */
} init_check;

static void find_strangers(const flow_thread_set *users, const flow_thread_set *initialisers,
                           use_facts *facts)
{
    for (uint32_t leader = 0; leader < IR_MAX_THREADS; leader += IR_WARP_SIZE) {
        uint32_t stranger = NO_INDEX;
        bool has_initialiser = false;

        for (uint32_t thread = leader + IR_WARP_SIZE; thread-- > leader;) {
            if (thread_set_has(initialisers, thread))
                has_initialiser = true;
            else if (thread_set_has(users, thread))
                stranger = thread;
        }
        if (facts->stranger == NO_INDEX)
            facts->stranger = stranger;
        if (facts->far_stranger == NO_INDEX && !has_initialiser)
            facts->far_stranger = stranger;
    }
}

static use_facts study_use(const init_check *check, const lint_place *use)
{
    flow_function *flow = check->lint->flow;
    const uint32_t user = lint_place_instruction(use);
    use_facts facts = {
        .comes_first = !ir_guard(flow->code, user), .stranger = NO_INDEX, .far_stranger = NO_INDEX};
    flow_thread_set initialisers = {0};

    FOR_EACH_PLACE(init, &check->inits)
    {
        if (!lint_may_meet(init, use))
            continue;
        facts.init = facts.init ? facts.init : init;
        facts.comes_first &= flow_instruction_dominates(flow, user, lint_place_instruction(init));

        const flow_threads threads = flow_reach_of(flow, lint_place_instruction(init));

        thread_set_add_all(&initialisers, &threads.may);
    }

    const flow_threads threads = flow_reach_of(flow, user);
    const flow_thread_set users = flow_witnesses(flow, &threads, IR_WARP_SIZE + 1);

    find_strangers(&users, &initialisers, &facts);
    return facts;
}

static const use_facts *facts_of(const init_check *check, const lint_place *use)
{
    return &check->facts[use - check->uses.all.items];
}

static uint32_t stranger_at(const init_check *check, const lint_place *use)
{
    return check->crosses_warps ? facts_of(check, use)->far_stranger
                                : facts_of(check, use)->stranger;
}

static bool is_used_by_stranger(const void *context, uint32_t instruction)
{
    const init_check *check = context;
    const lint_place *use = lint_place_at(&check->uses, instruction);

    return use && use->variable && stranger_at(check, use) != NO_INDEX &&
           (!check->init || lint_meets_latest(check->lint->flow, check->init, use));
}

static bool report_race_from(init_check *check, lint_paths *paths, const lint_place *init)
{
    lint_context *lint = check->lint;
    uint32_t start = init ? lint_place_instruction(init) : PATH_ENTRY;
    const path_query query = {
        .causes = {&start, 1, 1}, .is_hazard = is_used_by_stranger, .context = check};

    check->init = init;

    const path_findings found = lint_find_hazards(paths, &query);

    if (found.count == 0)
        return false;

    const lint_place *use = lint_place_at(&check->uses, found.items[0].hazard);

    init = init ? init : facts_of(check, use)->init;
    lint_report_at(lint, found.items[0].hazard,
                   "thread %u may use the mbarrier in %s before another thread has initialised it",
                   stranger_at(check, use), lint_place_name(lint->flow, use));
    lint_note_at(lint, lint_place_instruction(init), "only some threads run this 'mbarrier.init'");
    lint_note(lint, NO_NODE, "a barrier such as 'bar.sync' must come between");
    return true;
}

static bool report_race(init_check *check, bool crosses_warps)
{
    lint_paths *paths =
        lint_paths_new(check->lint->flow, PATH_FORWARD, crosses_warps ? block_event : warp_event);

    check->crosses_warps = crosses_warps;
    if (report_race_from(check, paths, NULL))
        return true;
    FOR_EACH_PLACE(init, &check->inits)
    {
        if (report_race_from(check, paths, init))
            return true;
    }
    return false;
}

static bool waits_on_mbarrier(const init_check *check)
{
    FOR_EACH_PLACE(use, &check->uses)
    {
        if (ir_spelling(check->lint->code, lint_place_instruction(use))->waits ==
            ISA_COMPLETION_mbarrier)
            return true;
    }
    return false;
}

/* Reports the first use that no thread can have initialised, and returns whether there is one. */
static bool report_missing_init(const init_check *check)
{
    lint_context *lint = check->lint;

    FOR_EACH_PLACE(use, &check->uses)
    {
        const use_facts *facts = facts_of(check, use);

        if (!use->variable || (facts->init && !facts->comes_first))
            continue;
        lint_report_at(lint, lint_place_instruction(use),
                       facts->init ? "the mbarrier in %s is used before it is initialised"
                                   : "no 'mbarrier.init' initialises this mbarrier in %s",
                       lint_place_name(lint->flow, use));
        if (facts->init)
            lint_note_at(lint, lint_place_instruction(facts->init),
                         "this 'mbarrier.init' comes later");
        return true;
    }
    return false;
}

static bool has_opaque_instruction(const ir_function *code)
{
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (lint_is_opaque(code, i))
            return true;
    }
    return false;
}

static void check_function(lint_context *lint)
{
    if (!lint_is_kernel(lint) || has_opaque_instruction(lint->code))
        return;

    init_check check = {.lint = lint,
                        .inits = lint_find_places(lint->flow, is_init),
                        .uses = lint_find_places(lint->flow, is_use)};

    /* Nothing can then depend on what an mbarrier holds. */
    if (check.inits.all.count == 0 && !waits_on_mbarrier(&check))
        return;
    if (check.inits.all.count * check.uses.all.count > flow_work_limit(lint->flow)) {
        lint->flow->shortfall = "it has too many mbarriers";
        return;
    }
    check.facts = ARENA_ARRAY(lint->memory, use_facts, check.uses.all.count);
    for (size_t i = 0; i < check.uses.all.count; i++)
        check.facts[i] = study_use(&check, &check.uses.all.items[i]);
    /* Without a bound the block may be one warp, for which a warp's barrier does. */
    if (!report_missing_init(&check) && !report_race(&check, false) && lint->flow->launch.threads)
        report_race(&check, true);
}

#define EXAMPLE(barrier)                                                                           \
    ".shared .align 8 .b64 gate;\n"                                                                \
    ".visible .entry k() .reqntid 128\n"                                                           \
    "{\n"                                                                                          \
    "    .reg .b32 %thread;\n"                                                                     \
    "    .reg .pred %first;\n"                                                                     \
    "    mov.u32 %thread, %tid.x;\n"                                                               \
    "    setp.eq.u32 %first, %thread, 0;\n"                                                        \
    "    @%first mbarrier.init.shared.b64 [gate], 128;\n" barrier                                  \
    "    mbarrier.arrive.shared.b64 _, [gate];\n"                                                  \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_uninit_mbarrier = {
    .name = "uninit-mbarrier",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An mbarrier is used before it is initialised",
    .explanation =
        "An mbarrier is undefined until `mbarrier.init`, and other threads can rely on that only "
        "after a barrier. The rule reports the first use in a kernel, by an arrival, a wait or a "
        "copy, of an mbarrier that nothing initialises, or only later code. It also reports a use "
        "by a thread that did not initialise it, when no path to the use has a barrier after the "
        "initialisation. `bar.warp.sync` does within one warp.\n\n"
        "It is silent in a kernel that neither initialises an mbarrier nor waits on one, when the "
        "variable or the threads are not known, and when a strong load, an "
        "atomic or a wait on another mbarrier lies between, which may be the barrier.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    bar.sync 0;\n"),
    .concerns = takes_mbarrier,
    .follows_calls = true,
    .check_function = check_function,
};
