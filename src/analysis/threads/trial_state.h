/* The inside of a trial, which trial_answers.c and trial_turns.c share. */
#ifndef PTX_ANALYSIS_THREADS_TRIAL_STATE_H
#define PTX_ANALYSIS_THREADS_TRIAL_STATE_H

#include "analysis/loops.h"
#include "analysis/threads/trial.h"

#define TOO_MANY_VALUES "too many values differ among its threads"

struct flow_trial {
    flow_function *flow;
    flow_shape shape;
    flow_turn turn;
    each_context context;

    /* For a later turn of one loop; else NULL and NO_INDEX. */
    flow_trial *earlier;
    uint32_t loop;
    uint32_t turns_before;
    /* `earlier` is then the first turn. Only counters have values, and no thread has left. */
    bool skips_turns;

    /* Each map leads from a definition or a block to 1 + an index in `answers`. */
    map numbers, truths, reaches;
    map next_turns; /* from a loop to 1 + an index in the function's `later_turns` */
    VECTOR(const void *) answers;
    flow_truth unknown_truth;
    flow_reach unknown_reach;
    const flow_reach *latest_reach;
};

typedef struct flow_trials {
    VECTOR(flow_trial *) items, later_turns;
    size_t budget;
    unsigned depth; /* of the questions that are being answered */
} flow_trials;

/* The trial that answers for a block: outside its loop, a later turn is like the earlier ones. */
static inline flow_trial *trial_for(flow_trial *trial, uint32_t block)
{
    if (flow_loop_contains(trial->flow->loops, trial->loop, block))
        return trial;
    while (trial->earlier)
        trial = trial->earlier;
    return trial;
}

#endif
