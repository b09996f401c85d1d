#include "lint/paths.h"

const bool *lint_mark_followers(const flow_function *flow, const bool *marked)
{
    bool *blocks = ARENA_ARRAY(flow->memory, bool, flow->code->block_count);
    bool *follows = ARENA_ARRAY(flow->memory, bool, (size_t)flow->code->instruction_count + 1);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (!marked[i] || !flow_is_reachable(flow, i))
            continue;
        FOR_EACH_TARGET(next, &flow->code->successors, flow->code->instructions[i].block)
            blocks[*next] = true;
    }
    graph_flood(flow->memory, &flow->code->successors, blocks);
    for (uint32_t i = 0; i <= flow->code->instruction_count; i++) {
        const uint32_t block = flow->code->instructions[i].block;
        const bool starts_block = i == 0 || flow->code->instructions[i - 1].block != block;

        follows[i] = starts_block ? blocks[block] : follows[i - 1] || marked[i - 1];
    }
    return follows;
}

/* How far the work has come on a path. A higher stage is settled no later than a lower one, so each
 * point keeps only the highest that reaches it. */
enum {
    ISSUED = 1, /* and one more for each commit since */
    MAX_GROUPS = 64,
    SETTLED = UINT8_MAX
};

enum {
    BUDGET_FACTOR = 8
};

/* A point is an instruction or, counting on from those, an empty block. */
typedef struct point_state {
    uint32_t walk;       /* that `stage` belongs to */
    uint32_t settled_in; /* the latest walk that came here settled */
    uint8_t stage;
    uint8_t event;  /* path_event */
    uint8_t groups; /* that a wait leaves in flight */
} point_state;

typedef struct step {
    uint32_t point;
    uint8_t stage;
    path_finding path;
} step;

struct lint_paths {
    flow_function *flow;
    path_direction direction;
    point_state *points;
    uint8_t oldest_stage; /* every wait settles it */
    size_t budget;
    uint32_t walk;
    VECTOR(step) pending;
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

lint_paths *lint_paths_new(flow_function *flow, path_direction direction,
                           path_event (*event_of)(const isa_spelling *spelling))
{
    lint_paths *paths = ARENA_NEW(flow->memory, lint_paths);
    const size_t point_count = (size_t)flow->code->instruction_count + flow->code->block_count;
    uint8_t most_groups = 0;

    paths->points = ARENA_ARRAY(flow->memory, point_state, point_count);
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const ir_instruction *at = &flow->code->instructions[i];
        point_state *point = &paths->points[i];

        point->event = lint_is_opaque(at) ? PATH_SETTLES : (uint8_t)event_of(at->form->spelling);
        point->groups = point->event == PATH_WAITS ? groups_left_by(flow, i) : 0;
        most_groups = point->groups > most_groups ? point->groups : most_groups;
    }
    paths->flow = flow;
    paths->direction = direction;
    paths->oldest_stage = (uint8_t)(ISSUED + most_groups + 1);
    paths->budget = BUDGET_FACTOR * (flow_work_limit(flow) + point_count);
    return paths;
}

path_event lint_path_event(const lint_paths *paths, uint32_t instruction)
{
    return (path_event)paths->points[instruction].event;
}

bool lint_paths_spend(lint_paths *paths, size_t work)
{
    paths->budget -= work < paths->budget ? work : paths->budget;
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
    const flow_function *flow = paths->flow;
    const bool is_forward = paths->direction == PATH_FORWARD;
    const bool is_instruction = from.point < flow->code->instruction_count;
    const uint32_t block = is_instruction ? flow->code->instructions[from.point].block
                                          : from.point - flow->code->instruction_count;

    if (is_instruction && from.point != (is_forward ? flow->code->blocks[block].end - 1
                                                    : flow->code->blocks[block].first)) {
        push(paths, from, is_forward ? from.point + 1 : from.point - 1);
        return;
    }
    FOR_EACH_TARGET(next, is_forward ? &flow->code->successors : &flow->code->predecessors, block) {
        const ir_block *at = &flow->code->blocks[*next];

        if (at->first == at->end)
            push(paths, from, flow->code->instruction_count + *next);
        else
            push(paths, from, is_forward ? at->first : at->end - 1);
    }
}

/* The stack gives the first of them, whose work is the oldest, the first turn. */
static void start_from(lint_paths *paths, const index_list *starts, uint8_t stage)
{
    for (size_t i = starts->count; i-- > 0;)
        push_neighbours(
            paths, (step){starts->items[i], stage, {.cause = starts->items[i], .wait = NO_INDEX}});
}

/* The next step that brings a point to a higher stage. False when there is none. */
static bool take_step(lint_paths *paths, step *out)
{
    while (paths->pending.count > 0 && lint_paths_spend(paths, 1)) {
        *out = VECTOR_POP(&paths->pending);

        point_state *point = &paths->points[out->point];

        if (point->walk != paths->walk || point->stage < out->stage) {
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

static bool ends_path(const path_query *query, step at)
{
    return query->cause_ends_paths && at.point == at.path.cause;
}

/* Marks the points that some path reaches settled, with the number of the walk that it returns. */
static uint32_t mark_settled(lint_paths *paths, const path_query *query)
{
    paths->walk++;
    start_from(paths, &query->causes, ISSUED);
    start_from(paths, &query->possible_causes, ISSUED);
    start_from(paths, &query->excuses, SETTLED);
    for (step at; take_step(paths, &at);) {
        if (at.stage == SETTLED)
            paths->points[at.point].settled_in = paths->walk;
        if (!ends_path(query, at))
            push_neighbours(paths, pass_point(paths, at));
    }
    return paths->walk;
}

static void keep_earliest(path_findings *found, path_finding path)
{
    for (size_t i = 0; i < found->count; i++) {
        path_finding *kept = &found->items[i];

        if ((kept->hazard > kept->cause) == (path.hazard > path.cause)) {
            *kept = path.hazard < kept->hazard ? path : *kept;
            return;
        }
    }
    found->items[found->count++] = path;
}

/* Follows each path until it is settled, or joins one that walk `marks` found settled. */
static path_findings find_unsettled(lint_paths *paths, const path_query *query, uint32_t marks)
{
    const flow_function *flow = paths->flow;
    path_findings found = {0};

    paths->walk++;
    start_from(paths, &query->causes, ISSUED);
    for (step at; take_step(paths, &at);) {
        if (paths->points[at.point].settled_in == marks || ends_path(query, at))
            continue;
        if (at.point < flow->code->instruction_count &&
            query->is_hazard(query->context, at.point)) {
            at.path.hazard = at.point;
            keep_earliest(&found, at.path);
        } else if ((at = pass_point(paths, at)).stage != SETTLED) {
            push_neighbours(paths, at);
        }
    }
    return found;
}

path_findings lint_find_hazards(lint_paths *paths, const path_query *query)
{
    path_findings found = find_unsettled(paths, query, NO_INDEX);

    if (found.count > 0)
        found = find_unsettled(paths, query, mark_settled(paths, query));
    return paths->budget > 0 ? found : (path_findings){0};
}

void lint_note_wait(lint_context *lint, const path_finding *path, const char *family)
{
    if (path->wait == NO_INDEX)
        lint_note(lint, NO_NODE, "'%s.commit_group' and then '%s.wait_group' must come between",
                  family, family);
    else if (path->was_committed)
        lint_note(lint, lint->flow->code->instructions[path->wait].node,
                  "the count of this wait leaves its group in flight");
    else
        lint_note(lint, lint->flow->code->instructions[path->wait].node,
                  "this wait does not cover it, as no '%s.commit_group' comes first", family);
}
