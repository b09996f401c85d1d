/* The offsets at which the threads of a block make an access. */
#ifndef PTX_ANALYSIS_THREADS_RANGES_H
#define PTX_ANALYSIS_THREADS_RANGES_H

#include "analysis/threads/bounds.h"
#include "analysis/threads/reach.h"
#include "analysis/values/accesses.h"

/* Where the access can start, counted from its base, in any thread, turn and launch. False if that
 * is not known, or no thread makes it. */
bool flow_offset_range(flow_function *flow, const flow_access *access, flow_range *out);

/* Not exact if the address has no base. */
flow_numbers flow_offsets_in(flow_trial *trial, const flow_access *access);

static inline int64_t flow_offset_in(const flow_numbers *offsets, uint32_t thread)
{
    return (int32_t)(uint32_t)flow_number_in(offsets, thread);
}

/* The threads that make the access and whose addresses it uses. */
flow_reach flow_reach_of_access(flow_trial *trial, const flow_access *access);

typedef enum flow_overrun_kind {
    FLOW_NO_OVERRUN,
    FLOW_OVERRUN_AT_CONSTANT,
    FLOW_OVERRUN_IN_EVERY_THREAD,
    FLOW_OVERRUN_IN_SOME_THREAD,
    FLOW_OVERRUN_BY_WARP_SLOT /* with the highest %warpid */
} flow_overrun_kind;

typedef struct flow_overrun {
    flow_overrun_kind kind;
    uint32_t thread; /* the first that is outside, in the block of flow_witness_trial() */
    int64_t offset;  /* in that thread */
    uint32_t turn;   /* of the innermost loop, from 0 */
} flow_overrun;

/* Whether the access is shown to touch a byte outside its variable. */
flow_overrun flow_find_overrun(flow_function *flow, const flow_access *access);

/* The first of `threads` whose access is outside its variable; else NO_INDEX. */
uint32_t flow_first_outside(flow_function *flow, const flow_access *access,
                            const flow_numbers *offsets, const flow_thread_set *threads);

#endif
