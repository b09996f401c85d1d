/* The calls of CUDA's runtime that a kernel can make: CUDA C++ Programming Guide, "CUDA Dynamic
 * Parallelism" and "Conditional Graph Nodes". */
#ifndef PTX_EXEC_INSTRUCTIONS_FLOW_DEVICE_RUNTIME_H
#define PTX_EXEC_INSTRUCTIONS_FLOW_DEVICE_RUNTIME_H

#include "exec/instructions/flow/system.h"

/* NULL if there is none of that name. */
exec_system_fn *exec_runtime_call_named(const char *name);

#endif
