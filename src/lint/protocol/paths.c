/* A search is up to three walks from the causes. The first follows the work until it is settled,
 * and in correct code meets no hazard. If it meets one, the second marks all that some path reaches
 * settled, and the third repeats the first without those points. The hazards that come after the
 * first on a path take two more, like the second and the third. */
#include "lint/protocol/paths.h"

#include "analysis/values/values.h"

/* The stage of the work on a path. What settles one stage settles all higher ones, so a walk comes
 * back to a point only with a higher stage than before. */
enum {
    ISSUED = 1, /* and one more for each commit since */
    MAX_GROUPS = 64,
    SETTLED = UINT8_MAX
};

enum {
    BUDGET_FACTOR = 8
};

/* Walks go from point to point. The instructions are the first points, and the blocks the rest; of
 * those, only the empty ones are used. */
typedef struct point_state {
    uint32_t walk;       /* the number of the latest one that came here */
    uint32_t settled_in; /* the latest walk that came here settled */
    uint32_t found_in;   /* the latest walk that found it to be a hazard */
    bool is_reported;
    uint8_t stage;  /* the best in that walk */
    uint8_t event;  /* path_event */
    uint8_t groups; /* that a wait leaves in flight */
} point_state;

typedef struct step {
    uint32_t point;
    uint8_t stage;
    path_finding path;
} step;

typedef VECTOR(step) step_list;

struct lint_paths {
    lint_context *lint;
    flow_function *flow;
    path_direction direction;
    point_state *points;
    uint8_t oldest_stage; /* every wait settles it */
    size_t budget;
    uint32_t walk;
    bool prefers_low_stages; /* the walk looks for the worst path, not the best */
    step_list pending;
};

static uint8_t groups_left_by(const flow_function *flow, uint32_t wait)
{
    const ir_operand *count = ir_operand_for(flow->code, wait, ISA_PURPOSE_pending_groups);

    if (!count || count->kind != IR_INTEGER)
        return 0;
    return count->bits < MAX_GROUPS ? (uint8_t)count->bits : MAX_GROUPS;
}

path_event lint_completion_event(const isa_spelling *spelling, isa_completion kind)
{
    if (spelling->signals == kind || (spelling->commits == kind && spelling->waits == kind))
        return PATH_SETTLES;
    if (spelling->commits == kind)
        return PATH_COMMITS;
    return spelling->waits == kind ? PATH_WAITS : PATH_PASSES;
}

bool lint_may_wait_for_threads(const isa_spelling *spelling)
{
    const bool reads =
        spelling->work_class == ISA_CLASS_load || spelling->work_class == ISA_CLASS_atomic;

    return spelling->operation == ISA_OPERATION_barrier_sync ||
           spelling->operation == ISA_OPERATION_barrier_wait ||
           spelling->waits == ISA_COMPLETION_mbarrier ||
           (reads && spelling->ordering > ISA_ORDERING_weak);
}

/* `mbarrier.try_wait` and its like may give up, so they wait only if their answer is used. */
static bool ignores_answer(flow_function *flow, uint32_t instruction)
{
    const ir_operand *answer = ir_operands(flow->code, instruction);

    return ir_spelling(flow->code, instruction)->waits == ISA_COMPLETION_mbarrier &&
           answer->kind == IR_REGISTER &&
           flow_definition_made(flow, answer) >= FLOW_FIRST_DEFINITION &&
           !flow_is_used(flow->definitions, flow_definition_made(flow, answer));
}

lint_paths *lint_paths_new(lint_context *lint, path_direction direction,
                           path_event (*event_of)(const isa_spelling *spelling))
{
    flow_function *flow = lint->flow;
    lint_paths *paths = ARENA_NEW(flow->memory, lint_paths);
    const size_t point_count = (size_t)flow->code->instruction_count + flow->code->block_count;
    uint8_t most_groups = 0;

    paths->points = ARENA_ARRAY(flow->memory, point_state, point_count);
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        point_state *point = &paths->points[i];

        point->event = lint_is_opaque(flow->code, i)
                           ? PATH_SETTLES
                           : (uint8_t)event_of(ir_spelling(flow->code, i));
        if (point->event != PATH_PASSES && ignores_answer(flow, i))
            point->event = PATH_PASSES;
        point->groups = point->event == PATH_WAITS ? groups_left_by(flow, i) : 0;
        most_groups = point->groups > most_groups ? point->groups : most_groups;
    }
    paths->lint = lint;
    paths->flow = flow;
    paths->direction = direction;
    paths->oldest_stage = (uint8_t)(ISSUED + most_groups + 1);
    paths->budget = BUDGET_FACTOR * (flow_work_limit(flow) + point_count);
    return paths;
}

void lint_paths_settle_at(lint_paths *paths, uint32_t instruction)
{
    paths->points[instruction].event = PATH_SETTLES;
}

void lint_paths_join(lint_paths *paths, uint32_t instruction, uint32_t earlier)
{
    paths->points[instruction].is_reported = true;
    if (!paths->lint->seeks_later_uses)
        lint_paths_settle_at(paths, instruction);
    lint_join(paths->lint, instruction, earlier);
}

path_event lint_path_event(const lint_paths *paths, uint32_t instruction)
{
    return (path_event)paths->points[instruction].event;
}

uint32_t lint_groups_left_by(const lint_paths *paths, uint32_t wait)
{
    return paths->points[wait].groups;
}

index_list lint_settling_instructions(const lint_paths *paths)
{
    index_list found = {0};

    for (uint32_t i = 0; i < paths->flow->code->instruction_count; i++) {
        if (paths->points[i].event == PATH_SETTLES)
            VECTOR_PUSH(paths->flow->memory, &found, i);
    }
    return found;
}

bool lint_paths_spend(lint_paths *paths, size_t steps)
{
    paths->budget -= steps < paths->budget ? steps : paths->budget;
    if (paths->budget == 0)
        paths->flow->shortfall = "too much asynchronous work is in flight on too many paths";
    return paths->budget > 0;
}

static void push(lint_paths *paths, step from, uint32_t point)
{
    from.point = point;
    VECTOR_PUSH(paths->flow->memory, &paths->pending, from);
}

static void push_neighbours(lint_paths *paths, step from)
{
    flow_function *flow = paths->flow;
    const bool is_forward = paths->direction == PATH_FORWARD;
    const bool is_instruction = from.point < flow->code->instruction_count;
    const uint32_t block = is_instruction ? flow_block_of(flow, from.point)
                                          : from.point - flow->code->instruction_count;

    if (is_instruction && from.point != (is_forward ? flow->code->blocks[block].end - 1
                                                    : flow->code->blocks[block].first)) {
        push(paths, from, is_forward ? from.point + 1 : from.point - 1);
        return;
    }
    FOR_EACH_TARGET(next, is_forward ? &flow->code->successors : &flow->code->predecessors, block) {
        const ir_block *at = &flow->code->blocks[*next];

        if (!flow_can_take(flow, is_forward ? block : *next, is_forward ? *next : block))
            continue;
        if (at->first == at->end)
            push(paths, from, flow->code->instruction_count + *next);
        else
            push(paths, from, is_forward ? at->first : at->end - 1);
    }
}

/* The earliest gets the first turn, so that a finding names it. Among the lowest stages the latest
 * does, as its work is the youngest. */
static void start_from(lint_paths *paths, const index_list *starts, uint8_t stage, bool are_causes)
{
    const uint32_t entry = paths->flow->code->instruction_count + IR_ENTRY;

    for (size_t i = starts->count; i-- > 0;) {
        const uint32_t start = starts->items[paths->prefers_low_stages ? starts->count - 1 - i : i];

        push_neighbours(paths, (step){start == PATH_ENTRY ? entry : start,
                                      stage,
                                      {.cause = are_causes ? start : NO_INDEX,
                                       .wait = NO_INDEX,
                                       .earlier = NO_INDEX}});
    }
}

/* The next step that brings a point a stage that the walk prefers. False when there is none. */
static bool take_step(lint_paths *paths, step *out)
{
    while (paths->pending.count > 0 && lint_paths_spend(paths, 1)) {
        *out = VECTOR_POP(&paths->pending);

        point_state *point = &paths->points[out->point];

        if (point->walk != paths->walk ||
            (paths->prefers_low_stages ? out->stage < point->stage : out->stage > point->stage)) {
            point->walk = paths->walk;
            point->stage = out->stage;
            return true;
        }
    }
    paths->pending.count = 0;
    return false;
}

static step pass_point(const lint_paths *paths, step at)
{
    const point_state *point = &paths->points[at.point];

    if (point->is_reported)
        at.path.earlier = at.point;
    if (point->event == PATH_SETTLES ||
        (point->event == PATH_WAITS && at.stage > ISSUED + point->groups)) {
        at.stage = SETTLED;
    } else if (point->event == PATH_WAITS) {
        at.path.wait = at.point;
        at.path.was_committed = at.stage > ISSUED;
    } else if (point->event == PATH_COMMITS && at.stage < paths->oldest_stage) {
        at.stage++;
    }
    return at;
}

static bool holds(const lint_paths *paths, const path_query *query, path_test *test, step at)
{
    const ir_function *code = paths->flow->code;

    if (at.point < code->instruction_count)
        return test && test(query->context, at.point) && flow_can_run(paths->flow, at.point);
    return test && query->tests_exit && at.point == code->instruction_count + code->exit &&
           test(query->context, PATH_EXIT);
}

/* A path that has already gone wrong spares nothing, even if it waits later. */
static bool has_gone_wrong(const lint_paths *paths, const path_query *query, step at)
{
    return at.stage != SETTLED && at.path.cause != NO_INDEX &&
           at.point < paths->flow->code->instruction_count &&
           holds(paths, query, query->is_hazard, at) && !ir_guard(paths->flow->code, at.point);
}

/* Marks the points that some path reaches settled, with the number of the walk, which it returns.
 * `firsts` is NO_INDEX, or the walk that found the first hazards. Paths then go on past those, but
 * do not come round to them again. */
static uint32_t mark_settled(lint_paths *paths, const path_query *query, uint32_t firsts)
{
    paths->walk++;
    start_from(paths, &query->causes, ISSUED, true);
    start_from(paths, &query->possible_causes, ISSUED, false);
    start_from(paths, &query->excuses, SETTLED, false);
    for (step at; take_step(paths, &at);) {
        if (at.stage == SETTLED)
            paths->points[at.point].settled_in = paths->walk;
        if (!holds(paths, query, query->ends_path, at) &&
            (firsts == NO_INDEX
                 ? !has_gone_wrong(paths, query, at)
                 : at.stage != SETTLED || paths->points[at.point].found_in != firsts))
            push_neighbours(paths, pass_point(paths, at));
    }
    return paths->walk;
}

/* Follows each pending path to a hazard, unless it is settled first or joins one that walk `marks`
 * found settled. False when there is no further one. */
static bool find_next(lint_paths *paths, const path_query *query, uint32_t marks, step *out)
{
    for (step at; take_step(paths, &at);) {
        if (paths->points[at.point].settled_in == marks ||
            holds(paths, query, query->ends_path, at))
            continue;
        if (!paths->points[at.point].is_reported && holds(paths, query, query->is_hazard, at)) {
            at.path.hazard = at.point < paths->flow->code->instruction_count ? at.point : PATH_EXIT;
            *out = at;
            return true;
        }
        if ((at = pass_point(paths, at)).stage != SETTLED)
            push_neighbours(paths, at);
    }
    return false;
}

static bool meets_hazard(lint_paths *paths, const path_query *query)
{
    step at;

    paths->walk++;
    start_from(paths, &query->causes, ISSUED, true);

    const bool has_found = find_next(paths, query, NO_INDEX, &at);

    paths->pending.count = 0;
    return has_found;
}

static bool comes_round(const path_finding *path)
{
    return path->hazard <= path->cause && path->cause != PATH_ENTRY;
}

static int compare_steps(const void *left, const void *right)
{
    const path_finding *a = &((const step *)left)->path, *b = &((const step *)right)->path;

    return comes_round(a) != comes_round(b) ? COMPARE(comes_round(a), comes_round(b))
                                            : COMPARE(a->hazard, b->hazard);
}

static bool is_new(lint_paths *paths, step hazard, uint32_t since)
{
    const bool was_found = paths->points[hazard.point].found_in >= since;

    paths->points[hazard.point].found_in = paths->walk;
    return !was_found;
}

/* The first hazard of each path, in the order of compare_steps(). */
static step_list find_firsts(lint_paths *paths, const path_query *query)
{
    step_list firsts = {0};

    if (!meets_hazard(paths, query))
        return firsts;

    const uint32_t marks = mark_settled(paths, query, NO_INDEX);

    paths->walk++;
    start_from(paths, &query->causes, ISSUED, true);
    for (step at; find_next(paths, query, marks, &at);) {
        if (is_new(paths, at, paths->walk))
            VECTOR_PUSH(paths->flow->memory, &firsts, at);
    }
    sort_items(paths->flow->memory, firsts.items, firsts.count, sizeof(step), compare_steps);
    return paths->budget > 0 ? firsts : (step_list){0};
}

static path_findings choose_leaders(const lint_paths *paths, const step_list *firsts)
{
    path_findings found = {0};

    for (size_t i = 0; i < firsts->count; i++) {
        if (i == 0 || comes_round(&firsts->items[i].path) != comes_round(&VECTOR_LAST(&found)))
            VECTOR_PUSH(paths->flow->memory, &found, firsts->items[i].path);
    }
    return found;
}

path_findings lint_find_first_hazards(lint_paths *paths, const path_query *query)
{
    const step_list firsts = find_firsts(paths, query);

    return choose_leaders(paths, &firsts);
}

static void go_past(lint_paths *paths, step hazard)
{
    hazard = pass_point(paths, hazard);
    hazard.path.earlier = hazard.path.hazard;
    if (hazard.stage != SETTLED)
        push_neighbours(paths, hazard);
}

path_findings lint_find_hazards(lint_paths *paths, const path_query *query)
{
    const step_list firsts = find_firsts(paths, query);
    const uint32_t since = paths->walk;
    path_findings found = choose_leaders(paths, &firsts);
    const size_t leaders = found.count;

    if (leaders == 0 || !paths->lint->seeks_later_uses)
        return found;

    const uint32_t marks = mark_settled(paths, query, since);

    paths->walk++;
    for (size_t i = 0; i < firsts.count; i++) {
        path_finding path = firsts.items[i].path;

        path.earlier = found.items[comes_round(&path) ? leaders - 1 : 0].hazard;
        if (path.earlier != path.hazard)
            VECTOR_PUSH(paths->flow->memory, &found, path);
        go_past(paths, firsts.items[firsts.count - 1 - i]);
    }
    for (step at; find_next(paths, query, marks, &at); go_past(paths, at)) {
        if (is_new(paths, at, since))
            VECTOR_PUSH(paths->flow->memory, &found, at.path);
    }
    return found;
}

bool lint_may_find_hazards(lint_paths *paths, const path_query *query)
{
    paths->prefers_low_stages = true;

    const bool has_found = meets_hazard(paths, query);

    paths->prefers_low_stages = false;
    return has_found;
}

void lint_note_wait(lint_context *lint, const path_finding *path, const char *family)
{
    if (path->wait == NO_INDEX)
        lint_note(lint, NO_NODE, "'%s.commit_group' and then '%s.wait_group' must come between",
                  family, family);
    else if (path->was_committed)
        lint_note_at(lint, path->wait, "the count of this wait leaves its group in flight");
    else
        lint_note_at(lint, path->wait,
                     "this wait does not cover it, as no '%s.commit_group' comes first", family);
}
