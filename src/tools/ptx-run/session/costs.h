/* Counting each launch for --profile, and the MESSAGE_PROFILE that tells ptx-run of it:
 *
 *     a launch_head, the kernel's name, the module's path, and the value of each counter;
 *     for each cost, a cost_head, its cost_values, and its places from the instruction outward.
 */
#ifndef PTX_RUN_COSTS_H
#define PTX_RUN_COSTS_H

#include <ptx/run.h>

#include "tools/common/text_stream.h"

typedef struct launch_head {
    ptx_run_dim3 grid, block;
    uint32_t was_stopped;
} launch_head;

typedef struct cost_head {
    uint64_t entries;
    uint32_t value_count, place_count;
} cost_head;

typedef struct cost_value {
    uint64_t counter, value; /* which is not 0 */
} cost_value;

/* Where a function of the PTX is in the stack. Its texts are its name; the files of the two lines,
 * or "" where there is no source; and the line of PTX, if either lacks one. */
typedef struct place_head {
    ptx_position in_ptx;
    uint32_t inner_line, outer_line; /* these differ in inlined code */
} place_head;

/* A profile around a launch. It must not move. */
typedef struct counting {
    ptx_run_profile *profile;
    text_stream costs;
} counting;

void counting_begin(counting *it, ptx_run_device *device, bool with_costs);

/* Writes the message to `out`; or returns false, if no grid has ended. */
bool counting_end(counting *it, const ptx_run_kernel *kernel, const launch_head *head, FILE *out);

#endif
