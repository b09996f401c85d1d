/* Ops that give every thread of a launch the same result, such as `ld.param` and `mov` of a
 * constant. Frames are used again, so these need run only when one is made. */
#ifndef PTX_EXEC_COMPILE_SETTLE_H
#define PTX_EXEC_COMPILE_SETTLE_H

#include "exec/machine/code.h"

/* Sets each op's `is_settled` and `following`. The ops must be prepared. */
void exec_settle_ops(arena *scratch, const exec_function *function);

/* From each slot that holds a constant, or a register's only copy of one, to 1 + its index among
 * the function's. */
map exec_find_constants(arena *scratch, const exec_function *function);

#endif
