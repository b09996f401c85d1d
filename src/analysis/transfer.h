/* What the value analysis makes of one instruction. */
#ifndef PTX_ANALYSIS_TRANSFER_H
#define PTX_ANALYSIS_TRANSFER_H

#include "analysis/values.h"

/* The value that a write gives, from the present values of what its instruction reads. */
flow_value flow_transfer(flow_function *flow, const flow_definition *write);

/* What holds of a value that is one or the other. */
flow_value flow_meet(const flow_value *a, const flow_value *b);

#endif
