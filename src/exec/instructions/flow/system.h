/* The functions that a driver supplies: PTX Interoperability, "System Calls". */
#ifndef PTX_EXEC_INSTRUCTIONS_FLOW_SYSTEM_H
#define PTX_EXEC_INSTRUCTIONS_FLOW_SYSTEM_H

#include "exec/instructions/binding.h"

enum {
    EXEC_MAX_SYSTEM_ARGUMENTS = 6
};

typedef union exec_argument {
    ptx_run_dim3 sides;
    uint64_t number;
} exec_argument;

/* Does one lane's call, and returns its result. */
typedef uint64_t exec_system_fn(exec_warp *warp, unsigned lane, const exec_argument *arguments);

/* NULL if there is none of that name. */
exec_system_fn *exec_system_call_named(const char *name);

#endif
