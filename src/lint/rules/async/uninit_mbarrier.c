#include "analysis/threads/reach.h"
#include "analysis/threads/splits.h"
#include "analysis/values/values.h"
#include "lint/protocol/invalidation.h"
#include "lint/protocol/paths.h"
#include "lint/protocol/places.h"

enum {
    MBARRIER_BYTES = 8,
    WORK_FACTOR = 32 /* comparing two places is a small step */
};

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
    return lint_may_wait_for_threads(spelling) ||
                   (isa_has_effect(spelling, ISA_EFFECT_barrier) &&
                    spelling->operation != ISA_OPERATION_barrier_arrive)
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

/* Some instructions that initialise mbarriers. */
typedef struct init_group {
    const lint_place *first;   /* in the text; NULL if there is none */
    uint32_t earliest, latest; /* in the order of dominators: what dominates both dominates all */
    flow_thread_set threads;
} init_group;

typedef VECTOR(init_group) init_groups;

typedef struct init_check {
    lint_context *lint;
    lint_places inits, uses;
    init_groups fixed, moving; /* one for each constant address, and one for each other `init` */
    map fixed_by_address;      /* to 1 + an index */
    use_facts *facts;          /* by index in `uses` */
    index_list races;          /* the uses that were reported for those */
    map reported;              /* the keys are the addresses of uses */

    bool crosses_warps;     /* the search is about far strangers */
    const lint_place *init; /* that it starts at; NULL for the entry */
} init_check;

static uint64_t address_key(const lint_place *place)
{
    return map_pair(place->variable_key, (uint32_t)place->bounds.lowest);
}

static bool is_fixed(const lint_place *place)
{
    return place->variable && place->bounds.lowest == place->bounds.highest &&
           place->bounds.lowest % MBARRIER_BYTES == 0;
}

static uint64_t rank_of(const flow_function *flow, uint32_t instruction)
{
    return map_pair(flow->dominators.position[flow_block_of(flow, instruction)], instruction);
}

static void join(const flow_function *flow, init_group *group, const init_group *more)
{
    if (!group->first || rank_of(flow, more->earliest) < rank_of(flow, group->earliest))
        group->earliest = more->earliest;
    if (!group->first || rank_of(flow, more->latest) > rank_of(flow, group->latest))
        group->latest = more->latest;
    if (!group->first || more->first < group->first)
        group->first = more->first;
    thread_set_add_all(&group->threads, &more->threads);
}

static bool is_for_elected(flow_function *flow, uint32_t decider)
{
    return decider != NO_INDEX && ir_guard(flow->code, decider) &&
           flow_guard_may_split(flow, decider) &&
           node_kind(flow->module, flow_split_of(flow, decider, IR_WARP_SIZE, NO_INDEX).source) ==
               PTX_NODE_INSTRUCTION;
}

/* The lane that `elect` picks is taken to be the first. */
static flow_thread_set initialisers_at(flow_function *flow, uint32_t init)
{
    const uint32_t block = flow_block_of(flow, init);
    const flow_threads reach = flow_reach_of(flow, init);
    flow_thread_set threads = reach.may;

    if (thread_set_is_empty(&reach.sure) &&
        (is_for_elected(flow, init) ||
         (graph_degree(&flow->code->predecessors, block) == 1 &&
          is_for_elected(flow, ir_last_instruction(flow->code, flow->dominators.parent[block]))))) {
        for (size_t warp = 0; warp < FLOW_MOST_WARPS; warp++)
            threads.warps[warp] &= -threads.warps[warp];
    }
    return threads;
}

static void group_inits(init_check *check)
{
    flow_function *flow = check->lint->flow;

    FOR_EACH_PLACE(init, &check->inits) {
        const uint32_t at = lint_place_instruction(init);
        const init_group alone = {init, at, at, initialisers_at(flow, at)};

        if (!is_fixed(init)) {
            VECTOR_PUSH(flow->memory, &check->moving, alone);
            continue;
        }

        uint32_t *number = map_slot(flow->memory, &check->fixed_by_address, address_key(init));

        if (!*number) {
            VECTOR_PUSH(flow->memory, &check->fixed, alone);
            *number = (uint32_t)check->fixed.count;
        }
        join(flow, &check->fixed.items[*number - 1], &alone);
    }
}

static void join_those_that_meet(const flow_function *flow, init_group *group,
                                 const init_groups *among, const lint_place *use)
{
    for (size_t i = 0; i < among->count; i++) {
        if (lint_may_meet(among->items[i].first, use))
            join(flow, group, &among->items[i]);
    }
}

static init_group inits_of(const init_check *check, const lint_place *use)
{
    const uint32_t number = is_fixed(use) ? map_get(&check->fixed_by_address, address_key(use)) : 0;
    init_group group = number ? check->fixed.items[number - 1] : (init_group){0};

    if (!is_fixed(use))
        join_those_that_meet(check->lint->flow, &group, &check->fixed, use);
    join_those_that_meet(check->lint->flow, &group, &check->moving, use);
    return group;
}

static void find_strangers(const flow_thread_set *users, const flow_thread_set *initialisers,
                           use_facts *facts)
{
    for (uint32_t warp = FLOW_MOST_WARPS; warp-- > 0;) {
        const uint32_t strangers = users->warps[warp] & ~initialisers->warps[warp];

        if (strangers)
            facts->stranger = warp * IR_WARP_SIZE + flow_trailing_zeros(strangers);
        if (strangers && !initialisers->warps[warp])
            facts->far_stranger = facts->stranger;
    }
}

static use_facts study_use(const init_check *check, const lint_place *use)
{
    flow_function *flow = check->lint->flow;
    const uint32_t user = lint_place_instruction(use);
    const init_group inits = inits_of(check, use);
    const flow_threads threads = flow_reach_of(flow, user);
    const flow_thread_set users = flow_witnesses(flow, &threads, IR_WARP_SIZE + 1);
    use_facts facts = {.init = inits.first,
                       .comes_first = inits.first && !ir_guard(flow->code, user) &&
                                      flow_instruction_dominates(flow, user, inits.earliest) &&
                                      flow_instruction_dominates(flow, user, inits.latest),
                       .stranger = NO_INDEX,
                       .far_stranger = NO_INDEX};

    find_strangers(&users, &inits.threads, &facts);
    return facts;
}

/* False if that would take too long. */
static bool study_uses(init_check *check)
{
    size_t work = 0;

    group_inits(check);
    check->facts = ARENA_ARRAY(check->lint->memory, use_facts, check->uses.all.count);
    for (size_t i = 0; i < check->uses.all.count; i++) {
        const lint_place *use = &check->uses.all.items[i];

        /* Nothing is said of a use whose variable is not known. */
        if (!use->variable)
            continue;
        work += check->moving.count + (is_fixed(use) ? 0 : check->fixed.count);
        if (work > WORK_FACTOR * flow_work_limit(check->lint->flow))
            return false;
        check->facts[i] = study_use(check, use);
    }
    return true;
}

/* The wrong uses of one mbarrier give one finding. */
static void join_uses(init_check *check, const lint_place *use)
{
    uint32_t *latest = map_slot(check->lint->memory, &check->reported, address_key(use));

    lint_join(check->lint, lint_place_instruction(use), *latest ? *latest - 1 : NO_INDEX);
    *latest = lint_place_instruction(use) + 1;
}

static const use_facts *facts_of(const init_check *check, const lint_place *use)
{
    return &check->facts[use - check->uses.all.items];
}

static bool lacks_init(const use_facts *facts)
{
    return !facts->init || facts->comes_first;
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

    return use && use->variable && !lacks_init(facts_of(check, use)) &&
           stranger_at(check, use) != NO_INDEX &&
           (!check->init || lint_meets_latest(check->lint->flow, check->init, use));
}

static void check_race_from(init_check *check, lint_paths *paths, const lint_place *init)
{
    lint_context *lint = check->lint;
    uint32_t start = init ? lint_place_instruction(init) : PATH_ENTRY;
    const path_query query = {
        .causes = {&start, 1, 1}, .is_hazard = is_used_by_stranger, .context = check};

    check->init = init;

    const path_findings found = lint_find_hazards(paths, &query);

    for (size_t i = 0; i < found.count; i++) {
        const uint32_t user = found.items[i].hazard;
        const lint_place *use = lint_place_at(&check->uses, user);

        if (found.items[i].earlier != NO_INDEX)
            lint_join(lint, user, found.items[i].earlier);
        join_uses(check, use);
        lint_paths_join(paths, user, NO_INDEX);
        lint_report_alike(
            lint, user,
            "thread %u may use the mbarrier in %s before another thread has initialised it",
            stranger_at(check, use), lint_place_name(lint->flow, use));
        lint_note_at(lint, lint_place_instruction(init ? init : facts_of(check, use)->init),
                     "only some threads run this 'mbarrier.init'");
        lint_note(lint, NO_NODE, "a barrier such as 'bar.sync' must come between");
        VECTOR_PUSH(lint->memory, &check->races, user);
    }
}

static void check_races(init_check *check, bool crosses_warps)
{
    lint_paths *paths =
        lint_paths_new(check->lint, PATH_FORWARD, crosses_warps ? block_event : warp_event);
    const path_query from_all = {.causes = lint_instructions_of(&check->inits),
                                 .is_hazard = is_used_by_stranger,
                                 .context = check};

    for (size_t i = 0; i < check->races.count; i++)
        lint_paths_join(paths, check->races.items[i], NO_INDEX);
    check->crosses_warps = crosses_warps;
    check_race_from(check, paths, NULL);
    if (!lint_may_find_hazards(paths, &from_all))
        return;
    FOR_EACH_PLACE(init, &check->inits)
        check_race_from(check, paths, init);
}

static bool waits_on_mbarrier(const init_check *check)
{
    FOR_EACH_PLACE(use, &check->uses) {
        if (ir_spelling(check->lint->code, lint_place_instruction(use))->waits ==
            ISA_COMPLETION_mbarrier)
            return true;
    }
    return false;
}

static void check_missing_inits(init_check *check)
{
    lint_context *lint = check->lint;

    FOR_EACH_PLACE(use, &check->uses) {
        const use_facts *facts = facts_of(check, use);

        if (!use->variable || !lacks_init(facts))
            continue;
        join_uses(check, use);
        lint_report_alike(lint, lint_place_instruction(use),
                          facts->init ? "the mbarrier in %s is used before it is initialised"
                                      : "no 'mbarrier.init' initialises this mbarrier in %s",
                          lint_place_name(lint->flow, use));
        if (facts->init)
            lint_note_at(lint, lint_place_instruction(facts->init),
                         "this 'mbarrier.init' comes later");
    }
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
    lint_check_invalidations(lint);
    if (!lint_is_kernel(lint) || has_opaque_instruction(lint->code))
        return;

    init_check check = {.lint = lint,
                        .inits = lint_find_places(lint->flow, is_init),
                        .uses = lint_find_places(lint->flow, is_use)};

    /* Nothing can then depend on what an mbarrier holds. */
    if (check.inits.all.count == 0 && !waits_on_mbarrier(&check))
        return;
    if (!study_uses(&check)) {
        lint->flow->shortfall = "it has too many mbarriers whose addresses are not constant";
        return;
    }
    check_missing_inits(&check);
    check_races(&check, false);
    /* Without a bound the block may be one warp, for which a warp's barrier does. */
    if (lint->flow->launch.threads)
        check_races(&check, true);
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
    .summary = "An mbarrier is used before it is initialised, or after it is invalidated",
    .explanation =
        "An mbarrier is undefined until `mbarrier.init`, and other threads can rely on that only "
        "after a barrier. The rule reports the first use in a kernel, by an arrival, a wait or a "
        "copy, of an mbarrier that nothing initialises, or only later code. It also reports a use "
        "by a thread that did not initialise it, when no path to the use has a barrier after the "
        "initialisation. `bar.warp.sync` does within one warp. A use after `mbarrier.inval` is "
        "reported when no path between them has an `mbarrier.init`.\n\n"
        "It is silent in a kernel that neither initialises an mbarrier nor waits on one, when the "
        "variable or the threads are not known, and when a strong load, an "
        "atomic or a wait on another mbarrier lies between, which may be the barrier.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    bar.sync 0;\n"),
    .concerns = takes_mbarrier,
    .follows_calls = true,
    .check_function = check_function,
};
