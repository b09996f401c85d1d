/* Reads that come before every write of their register. */
#ifndef PTX_ANALYSIS_UNWRITTEN_H
#define PTX_ANALYSIS_UNWRITTEN_H

#include "analysis/definitions.h"

/* By instruction: whether some path leaves a register that it reads unwritten. NULL if that holds
 * of none, as in most compiler output. */
bool *flow_find_doubtful_reads(flow_function *flow);

/* By definition: the first and the last of the writes that flow into it, in dominator order.
 * NO_INDEX if there is none. FLOW_UNTRACKED counts as a write. */
typedef struct flow_write_range {
    const uint32_t *first, *last;
} flow_write_range;

flow_write_range flow_write_ranges(flow_function *flow);

/* Whether no path from the entry writes the register before the instruction first runs. */
bool flow_is_unwritten(flow_function *flow, const flow_write_range *ranges, uint32_t instruction,
                       const ir_operand *read);

#endif
