#include "analysis/threads/reach.h"
#include "analysis/values/values.h"
#include "lint/protocol/stages.h"

static bool is_store_source(const isa_spelling *spelling, const isa_operand *description)
{
    return spelling->issues == ISA_COMPLETION_bulk_group && description->role == ISA_ROLE_LOAD;
}

static bool is_load_destination(const isa_spelling *spelling, const isa_operand *description)
{
    return spelling->issues == ISA_COMPLETION_mbarrier && lint_writes_data(spelling, description) &&
           description->access.proxy == ISA_PROXY_async;
}

static bool is_bulk_copy(const isa_spelling *spelling)
{
    return lint_has_operand(spelling, is_store_source) ||
           lint_has_operand(spelling, is_load_destination);
}

static path_event store_event(const isa_spelling *spelling)
{
    return lint_completion_event(spelling, ISA_COMPLETION_bulk_group);
}

/* Only the thread that copies can wait. The others hear of it at the next barrier. */
static path_event relay_event(const isa_spelling *spelling)
{
    if (spelling->waits == ISA_COMPLETION_bulk_group)
        return PATH_COMMITS;
    return lint_may_wait_for_threads(spelling) ? PATH_WAITS : PATH_PASSES;
}

static path_event load_event(const isa_spelling *spelling)
{
    return spelling->waits == ISA_COMPLETION_mbarrier ? PATH_SETTLES : PATH_PASSES;
}

typedef struct bulk_check {
    lint_context *lint;
    lint_paths *paths;
    lint_places uses; /* that must wait for the copies */
    const lint_place *copy;
    bool is_about_others; /* only uses by other threads than the copy's count */
    index_list reported;
} bulk_check;

static bool uses_copy(const void *context, uint32_t instruction)
{
    const bulk_check *check = context;
    const lint_place *use = lint_place_at(&check->uses, instruction);

    return use && lint_meets_latest(check->lint->flow, check->copy, use) &&
           (!check->is_about_others ||
            (lint_paths_spend(check->paths, IR_WARP_SIZE) &&
             lint_find_intruder(check->lint->flow, check->copy, use) != NO_INDEX));
}

/* A guard that only picks the thread lets the copy run on every turn. */
static bool repeats_copy(const void *context, uint32_t instruction)
{
    const bulk_check *check = context;

    return instruction == lint_place_instruction(check->copy) &&
           (!ir_guard(check->lint->code, instruction) ||
            flow_guard_may_split(check->lint->flow, instruction));
}

static bool is_for_some_threads(flow_function *flow, uint32_t instruction)
{
    const flow_threads threads = flow_reach_of(flow, instruction);

    return thread_set_count(&threads.may) < flow_trial_shape(flow_widest_trial(flow))->threads;
}

static path_findings find_early_uses(bulk_check *check, const lint_place *copy)
{
    uint32_t cause = lint_place_instruction(copy);
    const path_query query = {.causes = {&cause, 1, 1},
                              .is_hazard = uses_copy,
                              .ends_path = repeats_copy,
                              .context = check};

    if (!lint_may_meet_any(&check->uses, copy) ||
        (check->is_about_others && !is_for_some_threads(check->lint->flow, cause)))
        return (path_findings){0};
    check->copy = copy;
    return lint_find_copy_hazards(check->paths, &query, &check->uses);
}

static bool has_use_in_flight(const bulk_check *check, const lint_places *copies)
{
    const path_query query = {.causes = lint_instructions_of(copies),
                              .is_hazard = lint_has_place,
                              .context = &check->uses};

    return lint_may_find_hazards(check->paths, &query);
}

static void start_paths(bulk_check *check, path_event (*event_of)(const isa_spelling *spelling))
{
    check->paths = lint_paths_new(check->lint, PATH_FORWARD, event_of);
    for (size_t i = 0; i < check->reported.count; i++)
        lint_paths_join(check->paths, check->reported.items[i], NO_INDEX);
}

static void join(bulk_check *check, const path_finding *path)
{
    lint_paths_join(check->paths, path->hazard, path->earlier);
    VECTOR_PUSH(check->lint->memory, &check->reported, path->hazard);
}

static void report_write(bulk_check *check, const lint_place *copy, const path_finding *path)
{
    lint_context *lint = check->lint;

    join(check, path);
    lint_report_alike(lint, path->hazard,
                      "%s is overwritten while a bulk copy may still be reading it",
                      lint_place_name(lint->flow, copy));
    lint_note_at(lint, path->cause, "this copy is still in flight");
    if (check->is_about_others)
        lint_note(lint, NO_NODE, "thread %u did not start it, so a barrier must follow the wait",
                  lint_find_intruder(lint->flow, copy, lint_place_at(&check->uses, path->hazard)));
    else
        lint_note_wait(lint, path, "cp.async.bulk");
}

static void check_stores(bulk_check *check, const lint_places *sources, bool is_about_others)
{
    check->is_about_others = is_about_others;
    start_paths(check, is_about_others ? relay_event : store_event);
    if (!has_use_in_flight(check, sources))
        return;
    FOR_EACH_PLACE(copy, sources) {
        const path_findings found = find_early_uses(check, copy);

        for (size_t i = 0; i < found.count; i++)
            report_write(check, copy, &found.items[i]);
    }
    if (is_about_others)
        return;

    const stage_clashes found = lint_find_stage_clashes(
        &(stage_query){check->paths, ISA_COMPLETION_bulk_group, sources, &check->uses});

    for (size_t i = 0; i < found.count; i++) {
        report_write(check, lint_place_at(sources, found.items[i].path.cause),
                     &found.items[i].path);
        lint_note_turns(check->lint, &found.items[i]);
    }
}

/* Any thread can wait on an mbarrier, and then tell the others. */
static bool others_may_wait(const bulk_check *check, const index_list *waits, uint32_t copy)
{
    return !lint_paths_spend(check->paths, check->lint->code->instruction_count) ||
           lint_has_other_role(check->lint->flow, copy, waits);
}

static void report_read(bulk_check *check, const path_finding *path)
{
    lint_context *lint = check->lint;

    join(check, path);
    lint_report_alike(lint, path->hazard, "%s is read while a bulk copy may still be writing it",
                      lint_place_name(lint->flow, lint_place_at(&check->uses, path->hazard)));
    lint_note_at(lint, path->cause, "this copy is still in flight");
    if (path->wait == NO_INDEX)
        lint_note(lint, NO_NODE, "an 'mbarrier.try_wait' on its mbarrier must come between");
    else
        lint_note_at(lint, path->wait, "this waits on the mbarrier of another stage");
}

/* Returns false if others_may_wait(). */
static bool check_load(bulk_check *check, const index_list *waits, const lint_place *copy)
{
    const path_findings found = find_early_uses(check, copy);

    if (found.count > 0 && others_may_wait(check, waits, lint_place_instruction(copy)))
        return false;
    for (size_t i = 0; i < found.count; i++)
        report_read(check, &found.items[i]);
    return true;
}

static bool is_awaited_mbarrier(const isa_spelling *spelling, const isa_operand *description)
{
    return spelling->waits == ISA_COMPLETION_mbarrier &&
           description->purpose == ISA_PURPOSE_mbarrier;
}

static bool is_signalled_mbarrier(const isa_spelling *spelling, const isa_operand *description)
{
    return spelling->issues == ISA_COMPLETION_mbarrier &&
           description->purpose == ISA_PURPOSE_mbarrier;
}

static path_event no_event(const isa_spelling *spelling)
{
    (void)spelling;
    return PATH_PASSES;
}

static bool is_among(const lint_places *places, const lint_place *wanted)
{
    FOR_EACH_PLACE(place, places) {
        if (lint_may_meet(place, wanted))
            return true;
    }
    return false;
}

/* If no thread waits on a copy's own mbarrier, waits on other ones cannot tell of it. */
static void check_unawaited(bulk_check *check, const lint_places *destinations)
{
    flow_function *flow = check->lint->flow;

    if (lint_has_opaque(flow))
        return;

    const lint_places awaited = lint_find_places(flow, is_awaited_mbarrier);
    const lint_places signalled = lint_find_places(flow, is_signalled_mbarrier);
    size_t work = 0;

    start_paths(check, no_event);
    FOR_EACH_PLACE(copy, destinations) {
        const lint_place *mbarrier = lint_place_at(&signalled, lint_place_instruction(copy));

        if ((work += awaited.all.count) > flow_work_limit(flow))
            return;
        if (mbarrier && !is_among(&awaited, mbarrier))
            check_load(check, &(index_list){0}, copy);
    }
}

static void check_loads(lint_context *lint, const lint_places *destinations)
{
    bulk_check check = {.lint = lint,
                        .paths = lint_paths_new(lint, PATH_FORWARD, load_event),
                        .uses = lint_find_places(lint->flow, lint_loads_data)};
    const index_list waits = lint_settling_instructions(check.paths);

    if (has_use_in_flight(&check, destinations)) {
        FOR_EACH_PLACE(destination, destinations) {
            if (!check_load(&check, &waits, destination))
                return;
        }
    }

    const stage_clashes found = lint_find_stage_clashes(
        &(stage_query){check.paths, ISA_COMPLETION_mbarrier, destinations, &check.uses});

    for (size_t i = 0; i < found.count; i++) {
        const path_finding *path = &found.items[i].path;

        if (path->earlier == NO_INDEX && others_may_wait(&check, &waits, path->cause))
            break;
        report_read(&check, path);
        lint_note_turns(lint, &found.items[i]);
    }
    if (lint_is_kernel(lint) && waits.count > 0)
        check_unawaited(&check, destinations);
}

static void check_function(lint_context *lint)
{
    const lint_places sources = lint_find_places(lint->flow, is_store_source);
    const lint_places destinations = lint_find_places(lint->flow, is_load_destination);

    if (sources.all.count > 0) {
        bulk_check check = {.lint = lint, .uses = lint_find_places(lint->flow, lint_writes_data)};

        check_stores(&check, &sources, false);
        check_stores(&check, &sources, true);
    }
    if (destinations.all.count > 0)
        check_loads(lint, &destinations);
}

#define EXAMPLE(wait)                                                                              \
    ".shared .align 16 .b8 tile[16];\n"                                                            \
    ".visible .entry k(.param .u64 out)\n"                                                         \
    "{\n"                                                                                          \
    "    .reg .b64 %out;\n"                                                                        \
    "    ld.param.u64 %out, [out];\n"                                                              \
    "    cp.async.bulk.global.shared::cta.bulk_group [%out], [tile], 16;\n"                        \
    "    cp.async.bulk.commit_group;\n" wait "    st.shared.v2.u64 [tile], {3, 4};\n"              \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_bulk_copy_wait = {
    .name = "bulk-copy-wait",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "The shared memory of a bulk copy is used before the copy is waited for",
    .explanation =
        "A bulk or tensor copy to global memory goes on reading its source until "
        "`cp.async.bulk.commit_group` and then a `cp.async.bulk.wait_group` with a small enough "
        "count, for which `.read` suffices; other threads need a barrier after that wait. One into "
        "shared memory has arrived only after a wait on its mbarrier. A barrier alone does for "
        "neither. The rule reports the first write to the source, and the first load from the "
        "destination, when no path from the copy has the wait. A wait on another mbarrier does "
        "only if some thread waits on the copy's own.\n\n"
        "The addresses must show that the two meet; a tensor copy counts with its first 16 bytes. "
        "Where they move on with each turn of a loop, as the stages of a ring buffer do, up to ten "
        "turns are tried, and a wait on the mbarrier of another stage does not count. It is "
        "silent for stages that one role of the kernel copies and another uses.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    cp.async.bulk.wait_group.read 0;\n"),
    .concerns = is_bulk_copy,
    .follows_calls = true,
    .check_function = check_function,
};
