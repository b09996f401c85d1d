/* Counting what launches do. See docs/profiling.md.
 *
 * A profile is a session of a device. In it, the launches between the beginning and the end of a
 * numbered sample add to that sample. Those launches run on one thread of the host, so that their
 * counts are the same on every run; all others run as they would without a profile. */
#ifndef PTX_RUN_PROFILE_H
#define PTX_RUN_PROFILE_H

#include <ptx/run_device.h>

PTX_BEGIN_DECLARATIONS

/* Counters are static. This may grow at the end. */
typedef struct ptx_run_counter {
    /* If <ptx/counters.h> has the name too, this one counts the executions of the same instructions
     * by threads. If the part before the last dot names a counter, this one is a share of that. */
    const char *name;
    const char *unit; /* a plural such as "bytes" */
    const char *description;
    size_t index; /* it may change between releases; names don't */
} ptx_run_counter;

PTX_API size_t ptx_run_counter_count(void);

/* NULL when `index` is past the end, or when no counter has the name. */
PTX_API const ptx_run_counter *ptx_run_counter_at(size_t index);
PTX_API const ptx_run_counter *ptx_run_counter_find(const char *name);

/* The counter whose name `word` is, or is a slip for; NULL if none is near. */
PTX_API const ptx_run_counter *ptx_run_counter_nearest(const char *word);

/* What one instruction did in a launch, under one chain of calls. A recursive call continues the
 * chain of the first. This may grow at the end. */
typedef struct ptx_run_cost {
    const ptx_run_module *module;
    const ptx_run_frame *stack; /* the instruction, and then its callers */
    const uint64_t *values;     /* by counter; they add up to the launch's, but for its size */
    uint64_t entries; /* threads that the chain took into the function; 0 after its first cost */
} ptx_run_cost;

/* The cost lasts for the call. */
typedef void ptx_run_cost_fn(void *context, const ptx_run_cost *cost);

typedef struct ptx_run_profile ptx_run_profile;

typedef struct ptx_run_profile_options {
    size_t size;
    const ptx_run_counter *const *counters; /* those to count; NULL for all */
    size_t counter_count;
    ptx_run_cost_fn *on_cost; /* or NULL; as a launch ends, for each instruction that it reached */
    void *context;
} ptx_run_profile_options;

/* `options` may be NULL. Fails with PTX_ERROR_MEMORY, PTX_ERROR_ARGUMENT, or PTX_ERROR_CONFLICT if
 * the device has a profile that has not ended. The profile lasts until ptx_run_profile_free(), or
 * as long as the device. */
PTX_API ptx_status ptx_run_profile_begin(ptx_run_device *device,
                                         const ptx_run_profile_options *options,
                                         ptx_run_profile **out);

/* Ends it, and its open sample. The results can still be read. */
PTX_API void ptx_run_profile_end(ptx_run_profile *profile);

/* Forgets all samples, even an open one. */
PTX_API void ptx_run_profile_reset(ptx_run_profile *profile);

PTX_API void ptx_run_profile_free(ptx_run_profile *profile);

/* A number that is used again goes on counting. Fails with PTX_ERROR_MEMORY, or with
 * PTX_ERROR_CONFLICT if a sample is open or the profile has ended. */
PTX_API ptx_status ptx_run_sample_begin(ptx_run_profile *profile, uint32_t number);

/* Fails with PTX_ERROR_NOT_FOUND if none is open. */
PTX_API ptx_status ptx_run_sample_end(ptx_run_profile *profile);

/* Whether the sample has begun and ended. */
PTX_API bool ptx_run_sample_is_ready(ptx_run_profile *profile, uint32_t number);

/* One result; a launch that was stopped counts up to there. Fails with PTX_ERROR_NOT_FOUND if the
 * sample is not ready, or with PTX_ERROR_ARGUMENT if the counter is NULL or was not chosen. */
PTX_API ptx_status ptx_run_sample_read(ptx_run_profile *profile, uint32_t number,
                                       const ptx_run_counter *counter, uint64_t *out);

/* Copies the first `capacity` results, by index, with 0 for those that were not chosen. Returns how
 * many it copied, which is none unless the sample is ready. */
PTX_API size_t ptx_run_sample_copy(ptx_run_profile *profile, uint32_t number, uint64_t *values,
                                   size_t capacity);

PTX_END_DECLARATIONS

#endif
