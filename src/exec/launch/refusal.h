/* Whether a device would take a launch. */
#ifndef PTX_EXEC_LAUNCH_REFUSAL_H
#define PTX_EXEC_LAUNCH_REFUSAL_H

#include <ptx/run_launch.h>

/* Reads the caller's options into `*options`, with the cluster that the kernel requires if they
 * have none. A refusal sets the device's error. */
ptx_run_refusal exec_read_launch(const ptx_run_kernel *kernel, const ptx_run_launch_options *given,
                                 ptx_run_launch_options *options);

static inline uint64_t exec_volume(ptx_run_dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

#endif
