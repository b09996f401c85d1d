/* What every call of the runtime does around its work, which it leaves to the driver. */
#ifndef CUDA_RUNTIME_CALL_H
#define CUDA_RUNTIME_CALL_H

#include "cuda/api/runtime.h"

/* Starts the driver, and gives the thread the primary context unless it has one. */
cuda_status runtime_begin(void);

/* Keeps a failure for cudaGetLastError(). */
cuda_status runtime_end(cuda_status status);

/* For a failure that the program can learn of only from cudaGetLastError() or
 * cudaPeekAtLastError(). If it ends without asking, the user is told. */
void runtime_expect_question(void);

/* Defines an entry point from its parameters and an expression for its status. */
#define CALL(name, parameters, ...)                                                                \
    CUDA_API cuda_status name parameters;                                                          \
    cuda_status name parameters                                                                    \
    {                                                                                              \
        const cuda_status began = runtime_begin();                                                 \
        return runtime_end(began != STATUS_OK ? began : (__VA_ARGS__));                            \
    }

#define UNWRAP(...) __VA_ARGS__

#endif
