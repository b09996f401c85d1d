/* A number or a predicate in each thread of a block, and arithmetic on those. */
#ifndef PTX_ANALYSIS_THREADS_EACH_H
#define PTX_ANALYSIS_THREADS_EACH_H

#include "analysis/threads/thread_set.h"
#include "analysis/values/fold.h"

typedef enum flow_certainty {
    FLOW_ERRATIC, /* not known, and it may differ among threads */
    FLOW_SHARED,  /* not known, but the same in all */
    FLOW_EXACT
} flow_certainty;

/* An address is given as the offset from its base. Bits above the register's width mean nothing. */
typedef struct flow_numbers {
    flow_certainty certainty;
    uint64_t common;       /* added in every thread */
    const uint64_t *parts; /* by thread; NULL if all are 0 */
} flow_numbers;

/* The threads that do something, such as to reach an instruction or to pass a test. */
typedef struct flow_threads {
    flow_thread_set may;  /* all that are not shown not to */
    flow_thread_set sure; /* those that do, if the conditions that all threads share allow it */
} flow_threads;

/* A predicate: the threads in which it is false, and those in which it is true. */
typedef struct flow_truth {
    flow_threads is[2];
} flow_truth;

typedef struct each_context {
    arena *memory;
    uint32_t threads;
    flow_thread_set all;
    size_t *budget; /* in numbers; results are erratic once it is spent */
} each_context;

static const flow_numbers each_erratic = {.certainty = FLOW_ERRATIC};
static const flow_numbers each_shared = {.certainty = FLOW_SHARED};

static inline flow_numbers each_exactly(uint64_t bits)
{
    return (flow_numbers){.certainty = FLOW_EXACT, .common = bits};
}

static inline uint64_t flow_number_in(const flow_numbers *numbers, uint32_t thread)
{
    return numbers->common + (numbers->parts ? numbers->parts[thread] : 0);
}

static inline bool flow_is_uniform(const flow_numbers *numbers)
{
    return numbers->certainty != FLOW_ERRATIC && !numbers->parts;
}

/* Room for a number in each thread; NULL once the budget is spent. */
uint64_t *each_new_parts(const each_context *context);

/* Exact numbers, without parts if they are all the same. Erratic for NULL. */
flow_numbers each_of_parts(const each_context *context, const uint64_t *parts);

/* Sources that the operation lacks must be exactly 0. */
flow_numbers each_apply(const each_context *context, const ir_operation *operation,
                        const flow_numbers sources[IR_MAX_SOURCES]);

/* What `shfl.idx` gives a whole warp. */
flow_numbers each_broadcast(const each_context *context, const flow_numbers *value,
                            const flow_numbers *lane);

/* Takes in each thread that one of the `count` choices whose threads include it. */
flow_numbers each_choose(const each_context *context, const flow_numbers *choices,
                         const flow_threads *const *takers, size_t count);

void each_truth_of(const each_context *context, const flow_numbers *numbers, flow_truth *out);
flow_numbers each_numbers_of(const each_context *context, const flow_truth *truth);

/* Joins `other` to `truth` with `and`, `or` or `xor`. */
void each_combine(isa_operation op, flow_truth *truth, const flow_truth *other);
void each_negate(flow_truth *truth);

#endif
