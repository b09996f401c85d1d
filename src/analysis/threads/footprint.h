/* The memory that the lanes of one warp touch in an access, and what that costs. */
#ifndef PTX_ANALYSIS_THREADS_FOOTPRINT_H
#define PTX_ANALYSIS_THREADS_FOOTPRINT_H

#include "analysis/threads/evaluator.h"
#include "analysis/threads/thread_set.h"
#include "analysis/values/accesses.h"

enum {
    FLOW_SECTOR_SIZE = 32
};

typedef struct flow_footprint {
    uint32_t lanes; /* a mask of those that make the access */
    uint32_t size;
    uint32_t offsets[IR_WARP_SIZE]; /* by lane, from a place that they all share */
} flow_footprint;

/* Of the first warp that is shown to make the access. False unless its address is a known function
 * of the lane. */
bool flow_footprint_of(flow_function *flow, flow_evaluator *run, const flow_access *access,
                       flow_footprint *out);

/* The most different words that lanes served together want from one bank of shared memory. */
uint32_t flow_bank_conflict(const flow_footprint *footprint);

/* How many sectors of global memory it touches, and the fewest that could hold its bytes. */
uint32_t flow_sector_count(const flow_footprint *footprint);
uint32_t flow_fewest_sectors(const flow_footprint *footprint);

#endif
