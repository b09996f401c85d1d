/* PTX's integer arithmetic, on constants. */
#ifndef PTX_ANALYSIS_FOLD_H
#define PTX_ANALYSIS_FOLD_H

#include "analysis/values/bits.h"
#include "ir/operation.h"

/* Works out the result from the low bits of each source; the rest are 0. False for a division by
 * zero and for what is not modelled. */
bool flow_fold(const ir_operation *operation, const uint64_t sources[IR_MAX_SOURCES],
               uint64_t *result);

#endif
