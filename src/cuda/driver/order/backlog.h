/* Work that could not be done when it was submitted: it waits for memory to change, or follows such
 * work. Each stream that has some has a queue, which outlasts the stream. */
#ifndef CUDA_DRIVER_BACKLOG_H
#define CUDA_DRIVER_BACKLOG_H

#include "cuda/driver/order/graph.h"

/* Which earlier work something has to follow, besides that of its own stream. */
typedef enum ordering {
    FOLLOWS_NO_OTHER,
    FOLLOWS_LEGACY,   /* as in a blocking stream */
    FOLLOWS_BLOCKING, /* as in the legacy stream */
    FOLLOWS_ALL
} ordering;

/* A place in the order of all work. */
typedef struct position {
    cuda_context *context; /* with FOLLOWS_ALL, NULL stands for every one */
    uint64_t stream;       /* its id; 0 for the legacy one */
    ordering follows;
    uint64_t number; /* it rises with time */
} position;

/* After all that has been submitted so far. */
position backlog_end(cuda_context *context, uint64_t stream, ordering follows);

bool backlog_is_empty(void);
bool backlog_holds_up(const position *at);

/* Takes the work, also if it fails. */
cuda_status backlog_add(const position *at, work *job);

/* Goes on with all work that nothing holds up, or with only what holds up `goal`. An error becomes
 * the fault of its context, whose work is then dropped. */
void backlog_sweep(attempt *now, const position *goal);

/* Whether the caller is a function of the host that a sweep has called. */
bool backlog_is_busy(void);

#endif
