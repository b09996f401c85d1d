/* The inside of a profile. */
#ifndef PTX_EXEC_PROFILE_SESSION_H
#define PTX_EXEC_PROFILE_SESSION_H

#include "exec/device/device.h"
#include "exec/profile/counters.h"
#include "support/map.h"

typedef struct profile_sample {
    uint64_t values[PROFILE_COUNTER_COUNT];
} profile_sample;

struct ptx_run_profile {
    arena *memory;
    ptx_run_device *device;
    ptx_run_cost_fn *on_cost;
    void *context;
    bool is_chosen[PROFILE_COUNTER_COUNT];

    VECTOR(profile_sample) samples;
    map sample_places;    /* from a sample's number to 1 + an index there */
    profile_sample *open; /* or NULL */
};

#endif
