#include "lint/protocol/invalidation.h"

#include "analysis/threads/reach.h"
#include "lint/protocol/paths.h"
#include "lint/protocol/places.h"

static bool invalidates(const isa_spelling *spelling, const isa_operand *description)
{
    return description->purpose == ISA_PURPOSE_mbarrier &&
           spelling->operation == ISA_OPERATION_mbarrier_invalidate;
}

static bool needs_valid(const isa_spelling *spelling, const isa_operand *description)
{
    return description->purpose == ISA_PURPOSE_mbarrier && !invalidates(spelling, description) &&
           spelling->operation != ISA_OPERATION_mbarrier_init;
}

static path_event event_of(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_mbarrier_init ? PATH_SETTLES : PATH_PASSES;
}

typedef struct search {
    flow_function *flow;
    lint_places uses;
    const lint_place *end; /* of an mbarrier's life */
    flow_reach enders;
} search;

/* Were the invalidation under a test that is not decided, as for a loop's last turn, the use could
 * be under the opposite one. */
static bool is_late_use(const void *context, uint32_t instruction)
{
    const search *find = context;
    flow_function *flow = find->flow;
    const lint_place *use = lint_place_at(&find->uses, instruction);

    if (!use || !lint_meets_latest(flow, find->end, use) ||
        !flow_dominates(&flow->dominators, find->enders.condition,
                        flow_block_of(flow, instruction)))
        return false;

    const flow_threads users = flow_reach_of(flow, instruction);

    return !thread_set_is_empty(&users.may);
}

void lint_check_invalidations(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const lint_places ends = lint_find_places(flow, invalidates);

    if (ends.all.count == 0)
        return;

    lint_paths *paths = lint_paths_new(lint, PATH_FORWARD, event_of);
    const index_list inits = lint_settling_instructions(paths);
    search find = {.flow = flow, .uses = lint_find_places(flow, needs_valid)};
    const path_query from_all = {
        .causes = lint_instructions_of(&ends), .is_hazard = lint_has_place, .context = &find.uses};

    if (!lint_may_find_hazards(paths, &from_all))
        return;
    FOR_EACH_PLACE(end, &ends) {
        uint32_t cause = lint_place_instruction(end);
        const path_query query = {
            .causes = {&cause, 1, 1}, .is_hazard = is_late_use, .context = &find};

        find.end = end;
        find.enders = flow_trial_reach(flow_widest_trial(flow), cause);
        if (find.enders.has_open_guard || thread_set_is_empty(&find.enders.threads.sure))
            continue;

        const path_findings found = lint_find_hazards(paths, &query);

        if (found.count == 0)
            continue;
        if (!lint_paths_spend(paths, lint->code->instruction_count) ||
            lint_has_other_role(flow, cause, &inits))
            return;
        for (size_t i = 0; i < found.count; i++) {
            lint_paths_join(paths, found.items[i].hazard, found.items[i].earlier);
            lint_report_alike(lint, found.items[i].hazard,
                              "the mbarrier in %s is used after it is invalidated",
                              lint_place_name(flow, end));
            lint_note_at(lint, cause, "no 'mbarrier.init' follows this 'mbarrier.inval'");
        }
    }
}
