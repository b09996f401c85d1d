/* A simulated GPU. It owns its memory, modules and findings.
 *
 * Several threads may use one device: their calls take turns, and a launch is one call. Callbacks
 * come one at a time, perhaps on a thread of the launch, and must not call the device. */
#ifndef PTX_RUN_DEVICE_H
#define PTX_RUN_DEVICE_H

#include <ptx/run_findings.h>

#define PTX_RUN_MAX_JOBS 256

PTX_BEGIN_DECLARATIONS

typedef struct ptx_run_device ptx_run_device;

/* This may grow at the end. */
typedef struct ptx_run_progress {
    const char *kernel;
    uint64_t finished_blocks, blocks;
    uint64_t work; /* instructions so far, each counted once for a warp */
    /* NULL unless all threads have waited for the host, or been paused, for a second or more. Then
     * it says for people who polls what, and where. */
    const char *host_wait;
} ptx_run_progress;

/* Returning false stops the launch with PTX_ERROR_WRITE. */
typedef bool ptx_run_progress_fn(void *context, const ptx_run_progress *progress);

typedef void ptx_run_finding_fn(void *context, const ptx_run_finding *finding);

typedef struct ptx_run_device_options {
    size_t size;
    /* Such as "sm_80". The device runs what assembles for it, with its `a` and `f` features. By
     * default it has the limits of sm_90, and takes modules for any target. */
    const char *arch;
    uint32_t jobs; /* threads for a launch; the default is one for each core */
    /* The ptx_run_kinds not to look for. Those that stop a launch are found all the same. */
    uint32_t unchecked;
    uint64_t seed;       /* any but 0 shuffles the schedule; with one job a run repeats exactly */
    uint64_t work_limit; /* for each launch, as ptx_run_progress counts it; 0 for none */
    uint64_t memory;     /* bytes of global memory; the default is what the host has */
    bool portable;       /* leaves AVX2 unused; the results are the same */
    /* No thread of the host writes the memory of a running launch, so a kernel that waits for that
     * is a deadlock even if the process has other threads. */
    bool host_never_signals;

    /* Each may be NULL, and gets `context`. */
    ptx_write_fn *print;            /* the text of each printf() in a kernel */
    ptx_run_finding_fn *on_finding; /* each finding, as it is made */
    ptx_run_progress_fn *progress;  /* about ten times a second during a launch */
    void *context;
} ptx_run_device_options;

/* What the device allows. Sizes are in bytes. This may grow at the end. */
typedef struct ptx_run_limits {
    const char *arch; /* without a suffix: "sm_90" */
    uint32_t major, minor;
    uint32_t multiprocessors;
    ptx_run_dim3 grid, block;
    uint32_t threads_per_block, threads_per_multiprocessor, blocks_per_multiprocessor;
    uint32_t blocks_per_cluster; /* 0 before sm_90 */
    uint32_t shared_per_block;   /* unless the launch asks for more, up to: */
    uint32_t shared_per_block_optin;
    uint32_t shared_per_multiprocessor, reserved_shared_per_block;
    uint32_t registers_per_block, constant_memory, parameter_bytes;
    uint64_t memory;
    uint64_t heap;  /* for malloc() in kernels */
    uint64_t stack; /* for each thread's local variables, over all its calls */
} ptx_run_limits;

/* `options` may be NULL. Fails with PTX_ERROR_MEMORY, or with PTX_ERROR_ARGUMENT for an unknown
 * architecture or too many jobs. Release the device with ptx_run_device_free(). */
PTX_API ptx_status ptx_run_device_new(const ptx_run_device_options *options, ptx_run_device **out);

/* Frees all that the device owns. */
PTX_API void ptx_run_device_free(ptx_run_device *device);

/* The device owns the result. */
PTX_API const ptx_run_limits *ptx_run_device_limits(const ptx_run_device *device);

/* Sets the limit `heap`, which is 8 MiB at first. */
PTX_API void ptx_run_device_set_heap(ptx_run_device *device, uint64_t bytes);

/* Why the latest load or launch to fail did so, as a phrase for people; "" if none has. It lasts
 * until the next one. */
PTX_API const char *ptx_run_device_error(const ptx_run_device *device);

/* The findings so far, oldest first; NULL past the end. They last until they are cleared. */
PTX_API size_t ptx_run_finding_count(ptx_run_device *device);
PTX_API const ptx_run_finding *ptx_run_finding_at(ptx_run_device *device, size_t index);
PTX_API void ptx_run_findings_clear(ptx_run_device *device);

PTX_END_DECLARATIONS

#endif
