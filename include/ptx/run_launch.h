/* Running a kernel. */
#ifndef PTX_RUN_LAUNCH_H
#define PTX_RUN_LAUNCH_H

#include <ptx/run_module.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_run_launch_options {
    size_t size;
    ptx_run_dim3 grid, block; /* in blocks and in threads; no side may be 0 */
    ptx_run_dim3 cluster;     /* in blocks; zeroes for what the kernel requires, or for none */
    bool cooperative;         /* all blocks run at once, and may wait for each other */
    uint64_t dynamic_shared;  /* bytes */
    /* The most that `dynamic_shared` may be, as a CUDA function's attribute says. By default, what
     * the limit `shared_per_block_optin` leaves. */
    const uint32_t *max_dynamic_shared;

    /* Either a pointer to the value of each parameter, or all values as the kernel lays them out.
     */
    const void *const *arguments;
    const void *packed_arguments;
    size_t packed_size;
} ptx_run_launch_options;

/* Why a device refuses a launch. */
typedef enum ptx_run_refusal {
    PTX_RUN_ACCEPTED = 0,
    PTX_RUN_BAD_ARGUMENTS = 1, /* they are missing or too short, or the options are malformed */
    PTX_RUN_BAD_GRID = 2,
    PTX_RUN_BAD_BLOCK = 3,        /* for any kernel */
    PTX_RUN_BAD_KERNEL_BLOCK = 4, /* for this kernel's `.reqntid` or `.maxntid` */
    PTX_RUN_BAD_CLUSTER = 5,
    PTX_RUN_TOO_MUCH_SHARED = 6,
    PTX_RUN_TOO_MUCH_LOCAL = 7,
    PTX_RUN_TOO_MANY_BLOCKS = 8 /* to run at once, in a cooperative launch */
} ptx_run_refusal;

/* Runs the kernel, and those that it launches, to the end. Findings that do not stop it still give
 * PTX_OK. Fails with PTX_ERROR_ARGUMENT if the launch is refused, or PTX_ERROR_LIMIT if a function
 * is too large. It can also fail midway, leaving memory as the kernel did: with PTX_ERROR_FAULT
 * after a fatal finding, PTX_ERROR_WRITE if a callback returns false, or PTX_ERROR_MEMORY.
 * ptx_run_device_error() says why, and the device stays usable. */
PTX_API ptx_status ptx_run_launch(ptx_run_kernel *kernel, const ptx_run_launch_options *options);

/* A launch that has given way, because all its threads wait for global memory to change. The device
 * can meanwhile be used as between launches, but the launch's module, and the device's debugger,
 * must stay until it has ended. This may grow at the end. */
typedef struct ptx_run_pause {
    bool has_moved;   /* since it was started or resumed, so it may have released others */
    bool polls_host;  /* memory that the host can write without a call of the device */
    bool is_restless; /* its threads count or work between polls, so they may stop by themselves */
} ptx_run_pause;

typedef enum ptx_run_resumption {
    PTX_RUN_RETRY = 0,
    PTX_RUN_CATCH_UP = 1, /* the same, but its clocks first gain the real time that it has waited */
    PTX_RUN_TIME_OUT = 2, /* or they run ahead, so that any timeout expires */
    PTX_RUN_GIVE_UP = 3,  /* so they do, and it pauses no more: to wait is now a deadlock */
    PTX_RUN_CANCEL = 4    /* it ends where it is, with PTX_ERROR_WRITE */
} ptx_run_resumption;

/* Like ptx_run_launch(), but a launch that waits for the host or for another launch pauses. That
 * gives PTX_OK and sets `*pause`, which is NULL once the launch has ended in any way. Resume it
 * until then. */
PTX_API ptx_status ptx_run_launch_start(ptx_run_kernel *kernel,
                                        const ptx_run_launch_options *options,
                                        ptx_run_pause **pause);
PTX_API ptx_status ptx_run_launch_resume(ptx_run_pause **pause, ptx_run_resumption how);

/* Whether that launch would be refused, without running it. A refusal sets
 * ptx_run_device_error(). */
PTX_API ptx_run_refusal ptx_run_launch_refusal(ptx_run_kernel *kernel,
                                               const ptx_run_launch_options *options);

/* How many such blocks one multiprocessor holds at once; perhaps 0. */
PTX_API uint32_t ptx_run_occupancy(const ptx_run_kernel *kernel, uint32_t threads,
                                   uint64_t dynamic_shared);

PTX_END_DECLARATIONS

#endif
