/* The least and the most that a number can be in any thread and turn, from the launch bounds and
 * the counters of loops. Tests on the way do not narrow them. This is far cheaper than a trial, and
 * spares most accesses one; no finding rests on it alone. */
#ifndef PTX_ANALYSIS_THREADS_BOUNDS_H
#define PTX_ANALYSIS_THREADS_BOUNDS_H

#include "analysis/values/accesses.h"

typedef struct flow_range {
    int64_t lowest, highest;
} flow_range;

/* A merge at the head of a loop, to which each turn adds the same. */
typedef struct flow_counter {
    uint32_t first; /* a definition */
    int64_t step;   /* 0 for any other definition */
} flow_counter;

flow_counter flow_counter_at(flow_function *flow, uint32_t definition);

/* Of a loop that only the test of a counter ends, the last turn that any thread can take, from 0.
 * Else 0. */
uint32_t flow_last_turn(flow_function *flow, uint32_t loop);

/* Whether the access is shown to start at an offset from 0 up to `end`. */
bool flow_starts_below(flow_function *flow, const flow_access *access, uint64_t end);

#endif
