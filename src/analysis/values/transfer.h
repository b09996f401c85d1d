/* What the value analysis makes of one instruction. */
#ifndef PTX_ANALYSIS_TRANSFER_H
#define PTX_ANALYSIS_TRANSFER_H

#include "analysis/values/value.h"

/* How a write is computed from the instruction's sources, which follow its first operand. That is
 * its form's operation, adjusted for the second of `p|q` and for the low part of `{a, b}`. */
ir_operation flow_operation_of(const flow_function *flow, const flow_definition *write);

/* Whether a write is of a predicate that is true in one lane of the warp, as from `elect`. */
static inline bool flow_is_elected(const flow_function *flow, const flow_definition *write)
{
    const isa_operand *results = ir_signature(flow->code, write->instruction)->operands;

    return flow_written(flow, write)->place == IR_IN_PAIR &&
           flow_written(flow, write)->type == ISA_TYPE_pred && results->part_count == 2 &&
           results->parts[1].spread == ISA_SPREAD_one_lane;
}

/* The value that a write gives, from the present values of what its instruction reads. */
flow_value flow_transfer(flow_function *flow, const flow_definition *write);

/* What holds of a value that is one or the other. */
flow_value flow_meet(const flow_value *a, const flow_value *b);

#endif
