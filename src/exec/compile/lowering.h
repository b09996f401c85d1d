/* The state in which one function's instructions become ops. */
#ifndef PTX_EXEC_COMPILE_LOWERING_H
#define PTX_EXEC_COMPILE_LOWERING_H

#include "exec/instructions/binding.h"

typedef VECTOR(exec_op) exec_op_list;

typedef struct exec_lowering {
    arena *memory, *scratch;
    const ptx_run_kernel *kernel;
    const ptx_run_module *module;
    exec_function *function;
    exec_op_list ops;
    bool uses_reserved_shared;

    /* Of the present instruction. */
    exec_op common;     /* what all its ops share */
    exec_op_list after; /* helpers that follow its own op */
    VECTOR(exec_operand) operands;
    const char *obstacle; /* why it cannot run; or NULL */

    /* By the cell's number, divided by 4. */
    map constants[3]; /* from a value to 1 + its slot */
    index_list temporaries[3];
    uint32_t temporaries_used[3];
} exec_lowering;

#endif
