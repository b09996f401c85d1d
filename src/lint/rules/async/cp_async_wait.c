#include "lint/protocol/stages.h"

enum {
    LONGEST_BATCH = 32
};

static bool is_copy(const isa_spelling *spelling)
{
    return spelling->issues == ISA_COMPLETION_copy_group;
}

static path_event event_of(const isa_spelling *spelling)
{
    return lint_completion_event(spelling, ISA_COMPLETION_copy_group);
}

typedef struct copy_check {
    lint_context *lint;
    lint_paths *paths;
    lint_places writes, loads;

    /* The copies that a search is about: a batch, or one place that spans all those of a variable.
     */
    const lint_place *copies;
    size_t copy_count;
} copy_check;

static bool is_copy_place(const copy_check *check, const lint_place *place)
{
    return is_copy(ir_spelling(check->lint->code, lint_place_instruction(place)));
}

static void explain(copy_check *check, const path_finding *path)
{
    lint_context *lint = check->lint;

    lint_note_at(lint, path->cause, "this copy is still in flight");
    lint_note_wait(lint, path, "cp.async");
}

static const lint_place *load_at(const copy_check *check, const path_finding *path)
{
    return lint_place_at(&check->loads, path->hazard);
}

static void report_bytes(copy_check *check, const path_finding *path)
{
    lint_paths_join(check->paths, path->hazard, path->earlier);
    lint_report_once(check->lint, lint_mistake_with(check->lint, load_at(check, path)->variable),
                     path->hazard, check->lint->code->instructions[path->hazard].node,
                     "%s is read before the 'cp.async' into those bytes has been waited for",
                     lint_place_name(check->lint->flow, load_at(check, path)));
    explain(check, path);
}

static bool may_load_copied(const void *context, uint32_t instruction)
{
    const copy_check *check = context;
    const lint_place *load = lint_place_at(&check->loads, instruction);

    return load && load->variable == check->copies->variable && lint_may_meet(load, check->copies);
}

/* Sorts all that may fill the variable into the query, and widens `span` to all copies into it. */
static void sort_writes(const copy_check *check, lint_place *span, path_query *query,
                        index_list *all)
{
    const lint_context *lint = check->lint;

    FOR_EACH_PLACE(write, &check->writes) {
        index_list *list = is_copy_place(check, write) ? &query->possible_causes : &query->excuses;

        if (write->variable && !lint_share_variable(write, span))
            continue;
        if (is_copy_place(check, write) && write->variable == span->variable) {
            list = &query->causes;
            if (write->bounds.lowest < span->bounds.lowest)
                span->bounds.lowest = write->bounds.lowest;
            if (write->bounds.highest > span->bounds.highest)
                span->bounds.highest = write->bounds.highest;
            span->access = write->access->size > span->access->size ? write->access : span->access;
        }
        VECTOR_PUSH(lint->memory, list, lint_place_instruction(write));
        VECTOR_PUSH(lint->memory, all, lint_place_instruction(write));
    }
    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        if (lint_is_opaque(lint->code, i)) {
            VECTOR_PUSH(lint->memory, &query->excuses, i);
            VECTOR_PUSH(lint->memory, all, i);
        }
    }
}

/* A load is wrong, whichever bytes it reads, if nothing can have filled its variable by then. */
static void check_variable(copy_check *check, const lint_place *first_copy)
{
    lint_place span = *first_copy;
    path_query query = {.is_hazard = may_load_copied, .context = check};
    index_list writers = {0};

    sort_writes(check, &span, &query, &writers);
    check->copies = &span;

    const path_findings found = lint_find_hazards(check->paths, &query);

    for (size_t i = 0; i < found.count; i++) {
        const path_finding *path = &found.items[i];
        const ptx_node load = check->lint->code->instructions[path->hazard].node;

        if (path->earlier == NO_INDEX &&
            lint_has_other_role(check->lint->flow, path->hazard, &writers))
            break;
        lint_paths_join(check->paths, path->hazard, path->earlier);
        /* The second lacks a wait of its own, on the way round the loop. */
        lint_report_once(
            check->lint,
            i == 0 || path->earlier != NO_INDEX ? lint_mistake_with(check->lint, span.variable)
                                                : (lint_mistake){load, 0},
            path->hazard, load, "%s is read before any 'cp.async' into it has been waited for",
            lint_place_name(check->lint->flow, load_at(check, path)));
        explain(check, path);
    }
    check->copies = NULL;
}

static void check_variables(copy_check *check)
{
    map seen = {0};

    FOR_EACH_PLACE(write, &check->writes) {
        if (write->variable && is_copy_place(check, write) &&
            (*map_slot(check->lint->memory, &seen, write->access->address.base))++ == 0 &&
            lint_paths_spend(check->paths, check->lint->code->instruction_count))
            check_variable(check, write);
    }
}

/* The copy of the batch whose bytes the instruction is shown to load; else NULL. */
static const lint_place *copy_loaded_by(const copy_check *check, uint32_t instruction)
{
    const lint_place *load = lint_place_at(&check->loads, instruction);

    if (!load)
        return NULL;
    for (size_t i = 0; i < check->copy_count; i++) {
        if (lint_meets_latest(check->lint->flow, &check->copies[i], load))
            return &check->copies[i];
    }
    return NULL;
}

static bool loads_from_batch(const void *check, uint32_t instruction)
{
    return copy_loaded_by(check, instruction) != NULL;
}

static bool ends_batch(const void *context, uint32_t instruction)
{
    const copy_check *check = context;

    return instruction == lint_place_instruction(&check->copies[check->copy_count - 1]) &&
           !ir_guard(check->lint->code, instruction);
}

/* A load of the very bytes of a copy is wrong, whatever filled them before. */
static void check_batch(copy_check *check)
{
    uint32_t last = lint_place_instruction(&check->copies[check->copy_count - 1]);
    const path_query query = {.causes = {&last, 1, 1},
                              .is_hazard = loads_from_batch,
                              .ends_path = ends_batch,
                              .context = check};
    const path_findings found = lint_find_copy_hazards(check->paths, &query, &check->loads);

    for (size_t i = 0; i < found.count; i++) {
        path_finding path = found.items[i];

        path.cause = lint_place_instruction(copy_loaded_by(check, path.hazard));
        report_bytes(check, &path);
    }
}

/* Copies with only arithmetic between them complete together, so one search serves them all. */
static bool continues_batch(const copy_check *check, const lint_place *next)
{
    const ir_instruction *instructions = check->lint->code->instructions;
    const uint32_t end = lint_place_instruction(next);
    uint32_t at = lint_place_instruction(next - 1) + 1;

    while (at < end && instructions[at].form->is_arithmetic)
        at++;
    return at == end && is_copy_place(check, next) &&
           instructions[end].block == instructions[lint_place_instruction(next - 1)].block;
}

static void check_batches(copy_check *check)
{
    const size_t count = check->writes.all.count;

    for (size_t i = 0; i < count; i += check->copy_count) {
        check->copies = &check->writes.all.items[i];
        check->copy_count = 1;
        if (!is_copy_place(check, check->copies))
            continue;
        while (i + check->copy_count < count && check->copy_count < LONGEST_BATCH &&
               continues_batch(check, &check->copies[check->copy_count]))
            check->copy_count++;
        check_batch(check);
    }
}

static void check_stages(copy_check *check)
{
    const stage_clashes found = lint_find_stage_clashes(
        &(stage_query){check->paths, ISA_COMPLETION_copy_group, &check->writes, &check->loads});

    for (size_t i = 0; i < found.count; i++) {
        report_bytes(check, &found.items[i].path);
        lint_note_turns(check->lint, &found.items[i]);
    }
}

static bool loads_in_flight(const copy_check *check)
{
    path_query query = {.is_hazard = lint_has_place, .context = &check->loads};

    FOR_EACH_PLACE(write, &check->writes) {
        if (is_copy_place(check, write))
            VECTOR_PUSH(check->lint->memory, &query.causes, lint_place_instruction(write));
    }
    return lint_may_find_hazards(check->paths, &query);
}

static void check_function(lint_context *lint)
{
    copy_check check = {.lint = lint,
                        .paths = lint_paths_new(lint, PATH_FORWARD, event_of),
                        .writes = lint_find_places(lint->flow, lint_writes_data),
                        .loads = lint_find_places(lint->flow, lint_loads_data)};

    if (!loads_in_flight(&check))
        return;
    /* The caller of a `.func` may have filled any variable. */
    if (lint_is_kernel(lint))
        check_variables(&check);
    check_batches(&check);
    check_stages(&check);
}

#define EXAMPLE(wait)                                                                              \
    ".shared .align 16 .b8 tile[16];\n"                                                            \
    ".visible .entry k(.param .u64 data)\n"                                                        \
    "{\n"                                                                                          \
    "    .reg .b64 %data;\n"                                                                       \
    "    .reg .b32 %value;\n"                                                                      \
    "    ld.param.u64 %data, [data];\n"                                                            \
    "    cp.async.ca.shared.global [tile], [%data], 16;\n" wait "    bar.sync 0;\n"                \
    "    ld.shared.u32 %value, [tile+4];\n"                                                        \
    "    st.global.u32 [%data], %value;\n"                                                         \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_cp_async_wait = {
    .name = "cp-async-wait",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "Shared memory is read before the cp.async into it is waited for",
    .explanation =
        "The data of a `cp.async` is there only after `cp.async.wait_all`, or after "
        "`cp.async.commit_group` and then a `cp.async.wait_group` with a small enough count. A "
        "barrier does not wait for it. The rule reports the first `ld` or `ldmatrix` that is shown "
        "to read the bytes of a copy, when no path from the copy has retired it. In a kernel it "
        "also reports the first load of a variable that nothing can have filled yet, whichever "
        "bytes it reads. Where addresses move on with each turn of a loop, as the stages of a ring "
        "buffer do, up to ten turns are tried. Without a bound on the block, a stage is taken to "
        "reach as far as the next write's bytes.\n\n"
        "It is silent when `cp.async.mbarrier.arrive` lies between, and for stages that other "
        "threads fill.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    cp.async.wait_all;\n"),
    .concerns = is_copy,
    .follows_calls = true,
    .check_function = check_function,
};
