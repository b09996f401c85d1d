/* Modules and libraries are one thing here, as are their functions and kernels. */
#ifndef CUDA_DRIVER_MODULE_H
#define CUDA_DRIVER_MODULE_H

#include "cuda/driver/core/state.h"

struct cuda_function {
    object base;
    cuda_module *module;
    ptx_run_kernel *kernel;
    const ptx_run_kernel_info *info;
    int attributes[FUNCTION_MAX];

    /* For cuLaunchGrid(), whose calls set one thing each. */
    cuda_dim3 block;
    unsigned shared;
    size_t argument_size;
    unsigned char arguments[]; /* as many as the parameters take */
};

struct cuda_module {
    object base;
    ptx_run_module *loaded;
    void *by_kernel; /* the functions so far */
};

#endif
