/* How many registers are live at each instruction. */
#ifndef PTX_INSPECT_PRESSURE_H
#define PTX_INSPECT_PRESSURE_H

#include "analysis/function.h"

typedef struct register_count {
    uint64_t words; /* of 32 bits */
    uint64_t predicates;
} register_count;

/* What one register takes; one element, for a range. */
register_count register_weight(const symbol_entry *symbol);

/* By instruction, the greater of the counts before and after it. A register is live where a write
 * may lie behind and a read ahead. Past a limit on the work, the remaining registers are estimated.
 * The array lives in the function's memory. */
const register_count *register_pressure(const flow_function *flow);

#endif
