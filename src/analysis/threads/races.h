/* Shared memory that one thread writes and another reads, with nothing to order the two. */
#ifndef PTX_ANALYSIS_THREADS_RACES_H
#define PTX_ANALYSIS_THREADS_RACES_H

#include "analysis/threads/shape.h"
#include "analysis/values/accesses.h"

typedef struct flow_touch {
    const flow_access *access;
    uint32_t thread;
} flow_touch;

typedef struct flow_race {
    flow_touch earlier, later;
    int64_t offset;    /* of a byte that both touch */
    uint32_t phase;    /* the same for the races that one barrier may mend */
    bool is_next_turn; /* the later one is in the next turn of a loop */
} flow_race;

typedef struct flow_races {
    VECTOR(flow_race) found; /* at most one for each replay of an access */
    flow_shape shape;        /* of the block in which they happen */
    bool is_declared;        /* by the kernel; else it is a block that fits its arrays */
} flow_races;

/* For a kernel. */
flow_races flow_find_races(flow_function *flow);

#endif
