/* `mov`, and conversions of addresses. */
#ifndef PTX_EXEC_INSTRUCTIONS_DATA_MOVE_H
#define PTX_EXEC_INSTRUCTIONS_DATA_MOVE_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_move(const ir_form *form);

/* What a helper op can do, from its second operand to its first. */
typedef enum exec_helper {
    EXEC_NARROW,
    EXEC_WIDEN_UNSIGNED,
    EXEC_WIDEN_SIGNED,
    EXEC_INVERT,
    EXEC_FLUSH,        /* as .ftz does */
    EXEC_ADD_INDEX,    /* its third operand, times its `mode` */
    EXEC_LOCAL_ADDRESS /* adds the base of the frame to a constant */
} exec_helper;

const exec_routine *exec_helper_routine(exec_helper helper);

#endif
