/* Keeps the backlog moving, and decides when it never will. Calls go on with it as they submit work
 * or wait; in between, a thread looks for what the host has written. */
#ifndef CUDA_DRIVER_PROGRESS_H
#define CUDA_DRIVER_PROGRESS_H

#include "cuda/driver/order/backlog.h"

/* Does the work now if it can, and else adds it to the backlog. */
cuda_status progress_submit(const position *at, const work *asked);

/* What the host asks about: that nothing holds up a position, or that a mark is reached. */
typedef struct goal {
    position at;
    mark *point; /* or NULL */
} goal;

/* STATUS_OK or STATUS_NOT_READY. A wait that nothing can end makes a fault of what it waits for. */
cuda_status progress_query(goal wanted);

/* The same, but it sleeps until the goal is reached. */
cuda_status progress_wait(goal wanted);

#endif
