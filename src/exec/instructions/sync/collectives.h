/* Instructions in which the lanes of a warp exchange values. */
#ifndef PTX_EXEC_INSTRUCTIONS_SYNC_COLLECTIVES_H
#define PTX_EXEC_INSTRUCTIONS_SYNC_COLLECTIVES_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_collective(const ir_form *form);

/* The operands of `shfl`. */
enum {
    SHUFFLE_RESULT,
    SHUFFLE_IS_IN_RANGE,
    SHUFFLE_VALUE,
    SHUFFLE_DISTANCE,
    SHUFFLE_CLAMP
};

/* Sets the lane that each lane of a `shfl` reads, from its operands `b` and `c`. Returns the lanes
 * whose source is in range; the others read their own value. */
exec_lanes exec_shuffle_sources(isa_operation kind, const exec_word *b, const exec_word *c,
                                uint32_t sources[EXEC_LANES]);

#endif
