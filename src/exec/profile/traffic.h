/* What one instruction of one warp does to memory: its bytes, sectors and bank conflicts. */
#ifndef PTX_EXEC_PROFILE_TRAFFIC_H
#define PTX_EXEC_PROFILE_TRAFFIC_H

#include "exec/machine/observer.h"
#include "exec/profile/counters.h"

/* Sectors or words, numbered by their addresses. */
typedef struct unit_range {
    uint64_t first, end;
} unit_range;

typedef VECTOR(unit_range) unit_ranges;

/* An access while it is gathered, since it can come in parts. Start with a zeroed one. */
typedef struct traffic {
    unit_ranges sectors; /* of global memory */
    unit_ranges words;   /* of shared memory */
} traffic;

/* These add the bytes to `values`, by run_counter_id. */
void traffic_add_touch(arena *memory, traffic *access, const exec_touch *touch, uint64_t *values);
void traffic_add_async(arena *memory, traffic *access, const exec_async *async, uint64_t *values);

/* Adds what depends on the access as a whole, and starts the next. */
void traffic_finish(traffic *access, uint64_t *values);

#endif
