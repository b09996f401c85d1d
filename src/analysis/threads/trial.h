/* A trial works out, on demand, what each thread of one block computes and where it goes. */
#ifndef PTX_ANALYSIS_THREADS_TRIAL_H
#define PTX_ANALYSIS_THREADS_TRIAL_H

#include "analysis/threads/each.h"
#include "analysis/threads/shape.h"

typedef struct flow_trial flow_trial;

/* What a trial takes the counters of loops to hold. */
typedef enum flow_turn {
    FLOW_ANY_TURN,  /* anything, so its answers hold in every turn */
    FLOW_FIRST_TURN /* their first values, so its answers are about that turn alone */
} flow_turn;

typedef struct flow_reach {
    flow_threads threads;
    /* The block that the last test which the trial could not decide leads to; IR_ENTRY if there is
     * none. Once that block runs, all the `sure` threads come here. */
    uint32_t condition;
    bool has_open_guard; /* nor could it decide the instruction's guard, or a loop's test */
    bool asks_size;      /* a test on the way is of %ntid, which the trial does not know */
} flow_reach;

/* Those who ask for the same trial of a function share it. */
flow_trial *flow_trial_of(flow_function *flow, const flow_shape *shape, flow_turn turn);

/* The trial of the turn of `loop` that follows the one in `earlier`, which is a trial of first
 * turns or of that loop. NULL if the function's trials have cost too much for that. */
flow_trial *flow_trial_next_turn(flow_trial *earlier, uint32_t loop);

typedef enum flow_loop_fate {
    FLOW_LOOP_UNDECIDED,
    FLOW_LOOP_ENDS,
    FLOW_LOOP_GOES_ON
} flow_loop_fate;

/* Whether it is known which threads take another turn. If some do, moves `*trial` on to that turn.
 * The 64th turn is the last that is tried. */
flow_loop_fate flow_trial_advance(flow_trial **trial, uint32_t loop);

/* From the 64th turn, moves `*trial` on to the last, if a counter tells which that is. */
bool flow_trial_skip(flow_trial **trial, uint32_t loop);

/* Of its loop, from 0. */
uint32_t flow_trial_turn(const flow_trial *trial);

const flow_shape *flow_trial_shape(const flow_trial *trial);

/* The threads that execute an instruction, or that enter a block. */
flow_reach flow_trial_reach(flow_trial *trial, uint32_t instruction);
const flow_reach *flow_trial_reach_block(flow_trial *trial, uint32_t block);

/* What an instruction reads from an operand, or from the `base + offset` in an address. It means
 * nothing in the threads that do not get there. */
flow_numbers flow_trial_operand(flow_trial *trial, uint32_t instruction, const ir_operand *operand);

#endif
