/* Functions to which the shape of a block makes no difference. */
#ifndef PTX_ANALYSIS_VALUES_FLAT_H
#define PTX_ANALYSIS_VALUES_FLAT_H

#include "analysis/function.h"

/* Whether the function only uses %tid to number its threads, as cooperative groups do with
 * `(%tid.z * %ntid.y + %tid.y) * %ntid.x + %tid.x`, and declares no shape. A block that lies along
 * x then stands for all others of its size. */
bool flow_is_flat(flow_function *flow);

#endif
