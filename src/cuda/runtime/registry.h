/* The fat binaries, kernels and variables that nvcc's code registers before main(). A binary is
 * loaded when one of its names is first used. */
#ifndef CUDA_RUNTIME_REGISTRY_H
#define CUDA_RUNTIME_REGISTRY_H

#include "cuda/runtime/call.h"

/* From the host's stub of a kernel, or from a handle of the driver's. */
cuda_status function_of(const void *key, cuda_function **out);

/* The reverse, or else the handle itself. */
void *key_of(cuda_function *function);

/* From the host's shadow of a variable. */
cuda_status variable_of(const void *key, cuda_address *address, size_t *size);

/* Variables start afresh, but for a binary with managed ones, whose addresses the host holds. */
void registry_reset(void);

#endif
