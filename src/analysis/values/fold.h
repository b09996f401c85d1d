/* PTX's integer arithmetic, on constants. */
#ifndef PTX_ANALYSIS_FOLD_H
#define PTX_ANALYSIS_FOLD_H

#include "analysis/values/bits.h"
#include "ir/operation.h"

/* Works out the result from the low bits of each source; the rest are 0. False for a division by
 * zero and for what is not modelled. */
bool flow_fold(const ir_operation *operation, const uint64_t sources[IR_MAX_SOURCES],
               uint64_t *result);

/* The same `count` times. Source `i` is `commons[i]`, plus an element of `parts[i]` unless that is
 * NULL. */
bool flow_fold_each(const ir_operation *operation, const uint64_t commons[IR_MAX_SOURCES],
                    const uint64_t *const parts[IR_MAX_SOURCES], uint32_t count, uint64_t *results);

/* For `and`, `or` and `xor`. */
static inline uint64_t flow_combine(isa_operation op, uint64_t a, uint64_t b)
{
    return op == ISA_OPERATION_and ? a & b : op == ISA_OPERATION_or ? a | b : a ^ b;
}

#endif
