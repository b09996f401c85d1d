/* Making the trials of a function, and moving them on through the turns of a loop. */
#include <string.h>

#include "analysis/threads/bounds.h"
#include "analysis/threads/trial_state.h"

enum {
    BUDGET = 1 << 23, /* of all the trials of a function, in words of memory */
    MOST_TURNS = 64
};

static flow_trial *new_trial(flow_function *flow, const flow_shape *shape, flow_turn turn)
{
    arena *memory = flow->memory;
    flow_trial *trial = ARENA_NEW(memory, flow_trial);

    trial->flow = flow;
    trial->shape = *shape;
    trial->turn = turn;
    trial->loop = NO_INDEX;
    trial->context = (each_context){memory, shape->threads, thread_set_of_range(0, shape->threads),
                                    &flow->trials->budget};
    each_truth_of(&trial->context, &each_erratic, &trial->unknown_truth);
    trial->unknown_reach = (flow_reach){.threads.may = trial->context.all, .has_open_guard = true};
    return trial;
}

flow_trial *flow_trial_of(flow_function *flow, const flow_shape *shape, flow_turn turn)
{
    if (!flow->trials) {
        flow->trials = ARENA_NEW(flow->memory, flow_trials);
        flow->trials->budget = BUDGET;
        flow_loops_of(flow);
        flow_definitions_of(flow);
    }
    for (size_t i = 0; i < flow->trials->items.count; i++) {
        flow_trial *trial = flow->trials->items.items[i];

        if (trial->turn == turn && memcmp(&trial->shape, shape, sizeof *shape) == 0)
            return trial;
    }
    VECTOR_PUSH(flow->memory, &flow->trials->items, new_trial(flow, shape, turn));
    return VECTOR_LAST(&flow->trials->items);
}

/* Returns 1 + its index in the function's `later_turns`. */
static uint32_t add_later_turn(flow_trial *earlier, uint32_t loop, uint32_t turns_before)
{
    flow_function *flow = earlier->flow;
    flow_trial *trial = new_trial(flow, &earlier->shape, earlier->turn);

    trial->earlier = earlier;
    trial->loop = loop;
    trial->turns_before = turns_before;
    VECTOR_PUSH(flow->memory, &flow->trials->later_turns, trial);
    return (uint32_t)flow->trials->later_turns.count;
}

flow_trial *flow_trial_next_turn(flow_trial *earlier, uint32_t loop)
{
    flow_function *flow = earlier->flow;
    flow_trials *all = flow->trials;
    uint32_t *number = map_slot(flow->memory, &earlier->next_turns, loop);

    if (*number)
        return all->later_turns.items[*number - 1];
    /* Long loops leave half of the budget to other questions. */
    if (all->budget < (earlier->earlier ? BUDGET / 2 : sizeof *earlier)) {
        flow->shortfall = TOO_MANY_VALUES;
        return NULL;
    }
    all->budget -= sizeof *earlier / 2;
    *number = add_later_turn(earlier, loop, earlier->turns_before + 1);
    return VECTOR_LAST(&all->later_turns);
}

static flow_loop_fate advance(flow_trial **trial, uint32_t loop)
{
    const uint32_t header = (*trial)->flow->loops->items[loop].header;
    flow_trial *next = flow_trial_next_turn(*trial, loop);

    if (!next)
        return FLOW_LOOP_UNDECIDED;

    const flow_reach *before = flow_trial_reach_block(*trial, header);
    const flow_reach *after = flow_trial_reach_block(next, header);

    if (thread_set_is_empty(&after->threads.may))
        return FLOW_LOOP_ENDS;
    if (after->has_open_guard || after->condition != before->condition)
        return FLOW_LOOP_UNDECIDED;
    *trial = next;
    return FLOW_LOOP_GOES_ON;
}

flow_loop_fate flow_trial_advance(flow_trial **trial, uint32_t loop)
{
    /* The header of a loop may run once more than the rest. */
    return (*trial)->turns_before + 1 < MOST_TURNS || (*trial)->earlier->skips_turns
               ? advance(trial, loop)
               : FLOW_LOOP_UNDECIDED;
}

bool flow_trial_skip(flow_trial **trial, uint32_t loop)
{
    flow_function *flow = (*trial)->flow;
    const uint32_t last =
        (*trial)->turns_before + 1 == MOST_TURNS && !(*trial)->earlier->skips_turns
            ? flow_last_turn(flow, loop)
            : 0;

    if (last + 1 < MOST_TURNS)
        return false;

    /* It stands for the turn before the last, whose test then decides who takes that. No loop has
     * the number NO_INDEX. */
    uint32_t *number = map_slot(flow->memory, &(*trial)->next_turns, NO_INDEX);

    if (!*number) {
        *number = add_later_turn(trial_for(*trial, IR_ENTRY), loop, last - 1);
        VECTOR_LAST(&flow->trials->later_turns)->skips_turns = true;
    }

    flow_trial *next = flow->trials->later_turns.items[*number - 1];

    if (advance(&next, loop) != FLOW_LOOP_GOES_ON)
        return false;
    *trial = next;
    return true;
}

uint32_t flow_trial_turn(const flow_trial *trial)
{
    return trial->turns_before;
}

const flow_shape *flow_trial_shape(const flow_trial *trial)
{
    return &trial->shape;
}
