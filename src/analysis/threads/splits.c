#include "analysis/threads/splits.h"

#include "analysis/loops.h"
#include "analysis/threads/evaluator.h"
#include "analysis/threads/trial.h"
#include "analysis/values/values.h"

/* What a predicate is in the largest block. */
typedef struct verdict {
    flow_split split;
    const flow_thread_set *is_true; /* NULL unless that is known of each thread */
} verdict;

typedef struct flow_splits {
    flow_evaluator *evaluator;
    map known; /* from a definition to 1 + an index in `verdicts` */
    VECTOR(verdict) verdicts;
} flow_splits;

static verdict judge(flow_function *flow, uint32_t definition, const flow_shape *shape)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const spread guard = flow_evaluate(flow->splits->evaluator, definition, shape);
    verdict made = {.split = {.is_shown = spread_varies(&guard),
                              .is_conditional = guard.is_conditional,
                              .source = guard.source}};

    if (flow_is_write(all, definition))
        made.split.test = flow->code->instructions[all->items[definition].instruction].node;
    if (!guard.parts || !spread_is_exact(&guard))
        return made;

    flow_thread_set *is_true = ARENA_NEW(flow->memory, flow_thread_set);

    for (uint32_t thread = 0; thread < shape->threads; thread++) {
        if (guard.parts[thread] & 1)
            thread_set_add(is_true, thread);
    }
    made.is_true = is_true;
    return made;
}

static verdict verdict_on(flow_function *flow, uint32_t definition, const flow_shape *shape)
{
    if (!flow->splits) {
        flow->splits = ARENA_NEW(flow->memory, flow_splits);
        flow->splits->evaluator = flow_evaluator_new(flow);
    }

    flow_splits *cache = flow->splits;
    uint32_t *known = map_slot(flow->memory, &cache->known, definition);

    if (!*known) {
        const verdict made = judge(flow, definition, shape);

        VECTOR_PUSH(flow->memory, &cache->verdicts, made);
        *known = (uint32_t)cache->verdicts.count;
    }
    return cache->verdicts.items[*known - 1];
}

/* The first thread of `present` that disagrees with its first; else NO_INDEX. */
static uint32_t find_dissenter(const flow_thread_set *present, const flow_thread_set *is_true)
{
    const uint32_t first = thread_set_first(present);
    flow_thread_set others = *present;

    if (first == NO_INDEX)
        return NO_INDEX;
    for (size_t warp = 0; warp < FLOW_MOST_WARPS; warp++)
        others.warps[warp] &=
            thread_set_has(is_true, first) ? ~is_true->warps[warp] : is_true->warps[warp];
    return thread_set_first(&others);
}

/* Whether the threads that part at the guard are known to meet again by `user`. */
static bool all_rejoin(flow_function *flow, uint32_t instruction, const flow_thread_set *present,
                       uint32_t user, const flow_reach *users)
{
    const uint32_t block = flow_block_of(flow, instruction);
    const flow_value *guard = flow_value_of(flow, flow_guard_definition(flow, instruction));

    return user != instruction && flow_instruction_dominates(flow, instruction, user) &&
           !(guard->sources & FLOW_FROM_PATH) && !users->has_open_guard &&
           flow_dominates(&flow->dominators, users->condition, block) &&
           thread_set_includes(&users->threads.sure, present);
}

static flow_split find_split_group(flow_function *flow, const verdict *guard,
                                   const flow_shape *shape, uint32_t instruction, uint32_t size,
                                   uint32_t user)
{
    flow_trial *trial = flow_trial_of(flow, shape, FLOW_ANY_TURN);
    const flow_reach arrivals = *flow_trial_reach_block(trial, flow_block_of(flow, instruction));
    const flow_reach users = user == NO_INDEX ? arrivals : flow_trial_reach(trial, user);
    flow_split split = guard->split;

    for (uint32_t first = 0; first < shape->threads; first += size) {
        flow_thread_set group = thread_set_of_range(first, first + size);

        if (!thread_set_overlaps(&group, &users.threads.may))
            continue;
        thread_set_keep(&group, &arrivals.threads.may);

        const uint32_t dissenter = find_dissenter(&group, guard->is_true);

        if (dissenter != NO_INDEX &&
            (user == NO_INDEX || !all_rejoin(flow, instruction, &group, user, &users))) {
            split.one = (uint16_t)thread_set_first(&group);
            split.other = (uint16_t)dissenter;
            return split;
        }
        /* Without a bound, later warpgroups may not exist: a block often ends with one extra warp.
         */
        if (size == FLOW_WARPGROUP_SIZE && user != NO_INDEX && !flow->launch.threads)
            break;
    }
    return (flow_split){0};
}

/* Whether a loop runs to its end with all threads agreeing on the guard in each turn. That shows
 * what low bits cannot: that `i += 96` brings 96 threads to 192 together. */
static bool agrees_in_each_turn(flow_function *flow, flow_shape shape, uint32_t instruction)
{
    const flow_loops *loops = flow_loops_of(flow);
    const uint32_t block = flow_block_of(flow, instruction);
    const uint32_t loop = loops->innermost[block];
    flow_loop_fate fate = loop == NO_INDEX ? FLOW_LOOP_UNDECIDED : FLOW_LOOP_GOES_ON;

    shape.known |= FLOW_FROM_BLOCK_SIZE;
    for (flow_trial *trial = flow_trial_of(flow, &shape, FLOW_FIRST_TURN);
         fate == FLOW_LOOP_GOES_ON; fate = flow_trial_advance(&trial, loop)) {
        const flow_reach passing = flow_trial_reach(trial, instruction);

        if (passing.has_open_guard ||
            (!thread_set_is_empty(&passing.threads.may) &&
             !thread_set_includes(&passing.threads.may,
                                  &flow_trial_reach_block(trial, block)->threads.may)))
            return false;
    }
    return fate == FLOW_LOOP_ENDS;
}

flow_split flow_split_of(flow_function *flow, uint32_t instruction, uint32_t size, uint32_t user)
{
    if (!flow_guard_may_split(flow, instruction))
        return (flow_split){0};

    const uint32_t definition = flow_guard_definition(flow, instruction);
    const unsigned sources = flow_value_of(flow, definition)->sources;
    const flow_shape shape = flow_largest_shape(flow, sources);
    const verdict guard = verdict_on(flow, definition, &shape);
    const bool is_whole_block = size == IR_MAX_THREADS;

    if (!guard.is_true)
        return is_whole_block && guard.split.is_shown &&
                       !(user != NO_INDEX && agrees_in_each_turn(flow, shape, instruction))
                   ? guard.split
                   : (flow_split){0};
    if (!is_whole_block && (!flow_knows_warps(flow, sources) || (sources & FLOW_FROM_BLOCK_SIZE)))
        return (flow_split){0};
    return find_split_group(flow, &guard, &shape, instruction, size, user);
}
