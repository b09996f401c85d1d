/* What is known of the value of each definition, on every path and in every thread. */
#ifndef PTX_ANALYSIS_VALUES_H
#define PTX_ANALYSIS_VALUES_H

#include "analysis/values/value.h"

const flow_value *flow_value_of(flow_function *flow, uint32_t definition);

/* The value of an operand that the instruction reads, or of the `base + offset` in an address. It
 * is unknown for NULL. */
flow_value flow_operand_value(flow_function *flow, uint32_t instruction, const ir_operand *operand);

/* Reachable, and not only through guards that are constant and say otherwise. */
bool flow_can_run(flow_function *flow, uint32_t instruction);
bool flow_block_can_run(flow_function *flow, uint32_t block);

/* Likewise for an edge between blocks. */
bool flow_can_take(flow_function *flow, uint32_t from, uint32_t to);

/* Whether the instruction has a guard that is computed from the thread's identity. */
static inline bool flow_guard_may_split(flow_function *flow, uint32_t instruction)
{
    return flow_is_from_thread(flow_value_of(flow, flow_guard_definition(flow, instruction)));
}

#endif
