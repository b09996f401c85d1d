/* A launch with its own copy of its arguments, which can be run now or kept in a graph. */
#ifndef CUDA_DRIVER_INVOCATION_H
#define CUDA_DRIVER_INVOCATION_H

#include "cuda/driver/code/module.h"

typedef struct invocation {
    cuda_kernel_call call; /* its `arguments` are one block: the pointers, and then the values */
    uint64_t function_id;
    cuda_dim3 cluster; /* or zeroes */
    bool cooperative;
    ptx_run_pause *pause; /* if it has begun, and waits */
} invocation;

/* One attempt at work that may have to wait. */
typedef struct attempt {
    ptx_run_resumption how;
    bool is_routine;     /* no call has changed memory since the last one */
    ptx_run_pause found; /* for all of that work together */
} attempt;

/* Checks what a program asks for, and makes a copy that owns its arguments. */
cuda_status invocation_copy(const invocation *asked, invocation *out);

/* STATUS_NOT_READY if the kernel waits; the next call then resumes it. A fault of the kernel goes
 * to the current context, as it would come later on a GPU. */
cuda_status invocation_perform(invocation *launch, attempt *now);

/* Also stops a kernel that waits. */
void invocation_free(invocation *launch);

#endif
