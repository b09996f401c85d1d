/* A turn is replayed as one line of all the loop's instructions. Every commit and wait is taken to
 * run, on whichever branch it stands, which can only settle a copy too early. */
#include "lint/protocol/stages.h"

#include "analysis/loops.h"
#include "analysis/threads/ranges.h"

enum {
    MOST_TURNS = 10,
    MOST_WRITES = 64 /* of a kernel whose block is guessed */
};

/* A copy in one turn. */
typedef struct flight {
    const lint_place *copy;
    flow_thread_set threads; /* that may have started it */
    int64_t offset;          /* in the first of them */
    int64_t last_offset; /* in the last, if the size of the block must be guessed; else the same */
    uint64_t mbarrier;
    uint32_t turn, commits; /* since it started */
    path_finding path;
} flight;

/* Where the first thread of a write is. */
typedef struct start {
    uint32_t variable_key;
    int64_t offset;
} start;

typedef struct replay {
    const stage_query *query;
    flow_function *flow;
    size_t budget;

    stage_clashes found;
    bool *has_clashed; /* by instruction */

    uint32_t loop, turn;
    uint32_t first_clash; /* in the loop; or NO_INDEX */
    flow_trial *trial;
    VECTOR(flight) flights;
    bool guesses_block;
    VECTOR(start) starts; /* if so: of all writes, up to the next turn */
    bool is_steady; /* a group of a later turn than the first has landed, so the rest are alike */
    map mbarriers;  /* the keys are those that the copies have had */
} replay;

/* Once the budget is spent, replays find nothing. */
static bool spend(replay *run, size_t steps)
{
    run->budget -= steps < run->budget ? steps : run->budget;
    if (run->budget == 0)
        run->flow->shortfall = "too many copies are in flight in its loops";
    return run->budget > 0;
}

static uint32_t loop_around(const replay *run, uint32_t instruction)
{
    return flow_loops_of(run->flow)->innermost[flow_block_of(run->flow, instruction)];
}

static const lint_place *copy_at(const replay *run, uint32_t instruction)
{
    return ir_spelling(run->flow->code, instruction)->issues == run->query->kind
               ? lint_place_at(run->query->copies, instruction)
               : NULL;
}

/* A number for the mbarrier that an instruction has in this turn; 0 if that is not known. */
static uint64_t mbarrier_of(const replay *run, uint32_t instruction)
{
    const ir_operand *operand = ir_operand_for(run->flow->code, instruction, ISA_PURPOSE_mbarrier);

    if (!operand)
        return 0;

    const flow_value address = flow_operand_value(run->flow, instruction, ir_base(operand));
    const uint32_t variable = lint_variable_key(run->flow, &address);
    const flow_numbers offsets = flow_trial_operand(run->trial, instruction, ir_base(operand));

    return variable && offsets.certainty == FLOW_EXACT && !offsets.parts
               ? map_pair(variable, (uint32_t)offsets.common)
               : 0;
}

static void start_copy(replay *run, const lint_place *copy)
{
    const uint32_t at = lint_place_instruction(copy);
    const flow_reach reach = flow_reach_of_access(run->trial, copy->access);
    const flow_numbers offsets = flow_offsets_in(run->trial, copy->access);
    const uint32_t first = thread_set_first(&reach.threads.may);
    const uint64_t mbarrier = mbarrier_of(run, at);

    if (first == NO_INDEX || offsets.certainty != FLOW_EXACT ||
        (run->query->kind == ISA_COMPLETION_mbarrier && !mbarrier))
        return;
    *map_slot(run->flow->memory, &run->mbarriers, mbarrier) = mbarrier != 0;

    uint32_t last = first;

    if (run->guesses_block && copy->variable && copy->variable->declared->size > 0) {
        FOR_EACH_THREAD(thread, &reach.threads.may)
            last = thread;
    }
    VECTOR_PUSH(run->flow->memory, &run->flights,
                ((flight){copy, reach.threads.may, flow_offset_in(&offsets, first),
                          flow_offset_in(&offsets, last), mbarrier, .turn = run->turn,
                          .path = {.cause = at, .wait = NO_INDEX}}));
}

/* A wait on an mbarrier that is no copy's may tell of any of them, by way of other threads. */
static void pass_event(replay *run, uint32_t instruction, path_event event)
{
    const uint64_t mbarrier = event == PATH_SETTLES ? mbarrier_of(run, instruction) : 0;
    const bool is_selective = map_get(&run->mbarriers, mbarrier);
    size_t kept = 0;

    /* An inner loop may commit any number of groups. */
    if (event == PATH_COMMITS && loop_around(run, instruction) != run->loop)
        event = PATH_SETTLES;
    for (size_t i = 0; i < run->flights.count; i++) {
        flight *each = &run->flights.items[i];

        if (event == PATH_COMMITS) {
            each->commits++;
        } else if (event == PATH_WAITS
                       ? each->commits > lint_groups_left_by(run->query->paths, instruction)
                       : !is_selective || each->mbarrier == mbarrier) {
            run->is_steady |= event == PATH_WAITS && each->turn > 0;
            continue;
        } else {
            each->path.wait = instruction;
            each->path.was_committed = each->commits > 0;
        }
        run->flights.items[kept++] = *each;
    }
    run->flights.count = kept;
}

/* A block is taken to have as many threads as fit before the next write's bytes: what lies between
 * can come from no other copy. */
static int64_t end_of(const replay *run, const flight *copy)
{
    const int64_t size = lint_fewest_bytes(copy->copy);
    int64_t end = copy->last_offset + size;

    if (!run->guesses_block || copy->last_offset <= copy->offset)
        return copy->offset + size;
    for (const start *other = run->starts.items; other < run->starts.items + run->starts.count;
         other++) {
        if (other->variable_key == copy->copy->variable_key && other->offset > copy->offset &&
            other->offset < end)
            end = other->offset;
    }
    return end;
}

static bool touches(const replay *run, const lint_place *use, const flow_numbers *offsets,
                    const flow_thread_set *threads, const flight *copy)
{
    const int64_t below = copy->offset - lint_fewest_bytes(use), end = end_of(run, copy);

    FOR_EACH_THREAD(thread, threads) {
        if (flow_offset_in(offsets, thread) > below && flow_offset_in(offsets, thread) < end)
            return true;
    }
    return false;
}

/* Threads in other roles keep no step with those that copy, so some thread must do both. */
static const flight *find_flight_under(replay *run, const lint_place *use)
{
    const flow_numbers offsets = flow_offsets_in(run->trial, use->access);

    if (offsets.certainty != FLOW_EXACT)
        return NULL;

    const flow_reach reach = flow_reach_of_access(run->trial, use->access);
    const flow_thread_set threads = flow_witnesses(run->flow, &reach.threads, 1);

    for (size_t i = 0; i < run->flights.count; i++) {
        const flight *each = &run->flights.items[i];

        if ((use->loop != NO_INDEX || each->copy->loop != NO_INDEX) &&
            lint_share_variable(use, each->copy) && thread_set_overlaps(&threads, &each->threads) &&
            spend(run,
                  thread_set_count(&threads) / IR_WARP_SIZE + run->starts.count / IR_WARP_SIZE) &&
            touches(run, use, &offsets, &threads, each))
            return each;
    }
    return NULL;
}

/* The loop's copies, uses, commits and waits, each after those that can lead to it in a turn. */
static index_list list_steps(replay *run)
{
    const flow_function *flow = run->flow;
    const uint32_t header = flow->loops->items[run->loop].header;
    index_list steps = {0};

    for (uint32_t at = flow->dominators.position[header];
         at < flow->dominators.end[header] && spend(run, 1); at++) {
        const uint32_t block = flow->dominators.order[at];

        if (!flow_loop_contains(flow->loops, run->loop, block))
            continue;
        for (uint32_t i = flow->code->blocks[block].first;
             i < flow->code->blocks[block].end && spend(run, 1); i++) {
            if (copy_at(run, i) || lint_place_at(run->query->uses, i) ||
                lint_path_event(run->query->paths, i) != PATH_PASSES)
                VECTOR_PUSH(flow->memory, &steps, i);
        }
    }
    return steps;
}

static void try_use(replay *run, const lint_place *use)
{
    const uint32_t at = lint_place_instruction(use);
    const flight *met = run->has_clashed[at] ? NULL : find_flight_under(run, use);

    if (!met)
        return;

    stage_clash clash = {met->path, met->turn, run->turn};

    clash.path.hazard = at;
    clash.path.earlier = run->first_clash;
    VECTOR_PUSH(run->flow->memory, &run->found, clash);
    run->has_clashed[at] = true;
    if (run->first_clash == NO_INDEX)
        run->first_clash = at;
}

static void replay_turn(replay *run, const index_list *steps)
{
    for (size_t i = 0; i < steps->count && spend(run, 1 + run->flights.count); i++) {
        const uint32_t at = steps->items[i];
        const path_event event = lint_path_event(run->query->paths, at);

        if (event != PATH_PASSES)
            pass_event(run, at, event);
        else if (copy_at(run, at))
            start_copy(run, copy_at(run, at));
        else if (run->flights.count > 0)
            try_use(run, lint_place_at(run->query->uses, at));
    }
}

/* Adds the starts of the writes in the loop, or else of all. False if one is not known, or is not
 * where the bytes of its write start. */
static bool add_starts(replay *run, flow_trial *trial, bool is_for_loop)
{
    FOR_EACH_PLACE(write, run->query->copies) {
        const uint32_t block = flow_block_of(run->flow, lint_place_instruction(write));

        if (is_for_loop && !flow_loop_contains(run->flow->loops, run->loop, block))
            continue;

        const flow_reach reach = flow_reach_of_access(trial, write->access);
        const flow_numbers offsets = flow_offsets_in(trial, write->access);
        const uint32_t first = thread_set_first(&reach.threads.may);

        if (!write->variable || offsets.certainty != FLOW_EXACT)
            return false;

        const int64_t offset = flow_offset_in(&offsets, first == NO_INDEX ? 0 : first);

        FOR_EACH_THREAD(thread, &reach.threads.may) {
            if (flow_offset_in(&offsets, thread) < offset)
                return false;
        }
        VECTOR_PUSH(run->flow->memory, &run->starts, (start){write->variable_key, offset});
    }
    return true;
}

/* Without a declared block only its first thread is known to be there. */
static bool can_guess_block(replay *run)
{
    flow_shape shape;

    run->starts.count = 0;
    return run->query->kind == ISA_COMPLETION_copy_group && flow_is_kernel(run->flow) &&
           !flow_declared_shape(run->flow, &shape) &&
           flow_knows_warps(run->flow, flow_sources_used(run->flow)) &&
           run->query->copies->all.count <= MOST_WRITES && add_starts(run, run->trial, false);
}

static void replay_loop(replay *run, uint32_t loop)
{
    const uint32_t header = run->flow->loops->items[loop].header;

    run->loop = loop;
    run->first_clash = NO_INDEX;
    run->trial = flow_witness_trial(run->flow);
    run->flights.count = 0;
    run->is_steady = false;
    map_clear(&run->mbarriers);
    run->guesses_block = can_guess_block(run);

    const index_list steps = list_steps(run);

    for (run->turn = 0; run->trial && !run->is_steady && run->turn < MOST_TURNS; run->turn++) {
        if (thread_set_is_empty(&flow_trial_reach_block(run->trial, header)->threads.sure))
            break;

        flow_trial *next = flow_trial_next_turn(run->trial, loop);

        run->guesses_block = run->guesses_block && next && add_starts(run, next, true);
        replay_turn(run, &steps);
        run->trial = next;
    }
}

stage_clashes lint_find_stage_clashes(const stage_query *query)
{
    flow_function *flow = query->copies->flow;
    const flow_loops *loops = flow_loops_of(flow);
    bool *has_use = ARENA_ARRAY(flow->memory, bool, loops->count);
    bool *is_replayed = ARENA_ARRAY(flow->memory, bool, loops->count);
    replay run = {.query = query,
                  .flow = flow,
                  .budget = flow_work_limit(flow),
                  .has_clashed = ARENA_ARRAY(flow->memory, bool, flow->code->instruction_count)};

    FOR_EACH_PLACE(use, query->uses) {
        for (uint32_t loop = loop_around(&run, lint_place_instruction(use));
             use->variable && loop != NO_INDEX && !has_use[loop]; loop = loops->items[loop].parent)
            has_use[loop] = true;
    }
    FOR_EACH_PLACE(copy, query->copies) {
        uint32_t loop = loop_around(&run, lint_place_instruction(copy));

        while (loop != NO_INDEX && !has_use[loop] && spend(&run, 1))
            loop = loops->items[loop].parent;
        if (loop == NO_INDEX || is_replayed[loop] || !copy->variable ||
            !copy_at(&run, lint_place_instruction(copy)))
            continue;
        is_replayed[loop] = true;
        replay_loop(&run, loop);
    }
    return run.found;
}

path_findings lint_find_copy_hazards(lint_paths *paths, const path_query *query,
                                     const lint_places *uses)
{
    path_findings found = lint_find_hazards(paths, query);
    size_t kept = 0;

    for (size_t i = 0; i < found.count && (i == 0 || kept > 0); i++) {
        if (!lint_may_skip_turns(uses->flow, found.items[i].cause, found.items[i].hazard))
            found.items[kept++] = found.items[i];
    }
    found.count = kept;
    return found;
}

void lint_note_turns(lint_context *lint, const stage_clash *clash)
{
    lint_note(lint, NO_NODE, "turn %u of the loop uses the stage of the copy of turn %u",
              clash->use_turn + 1, clash->copy_turn + 1);
}
