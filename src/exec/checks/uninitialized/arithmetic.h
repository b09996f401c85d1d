/* How gaps pass through an op whose results depend on the thread's operands alone. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_ARITHMETIC_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_ARITHMETIC_H

#include "exec/checks/uninitialized/state.h"

/* Before the op runs. Each of `lanes` has a gap in a source. */
void gap_compute(exec_warp *warp, const exec_op *op, exec_lanes lanes);

/* That of the lane's first source that has one. */
gap gap_in_sources(const exec_warp *warp, const exec_op *op, unsigned lane);

#endif
