/* What the stand-ins need of the tool that puts them into a program. */
#ifndef CUDA_HOST_H
#define CUDA_HOST_H

#include <ptx/run.h>

/* `load`, `unload` and `launch` behave like the functions of <ptx/run.h> that they stand for. */
typedef struct cuda_host {
    /* The one device of the process; or NULL, having said why. Called until it succeeds. */
    ptx_run_device *(*open)(void);
    ptx_status (*load)(const char *text, size_t length, const char *path, ptx_run_module **out);
    void (*unload)(ptx_run_module *module);
    /* Starts the launch, or resumes it if `*pause` is set. After PTX_ERROR_FAULT, `fatal` has the
     * kind and the `is_assertion` of the finding. */
    ptx_status (*launch)(ptx_run_kernel *kernel, const ptx_run_launch_options *options,
                         ptx_run_pause **pause, ptx_run_resumption how, ptx_run_finding *fatal);
    /* Both tell the user what was not done. The program may have tried a *refusal* on purpose; an
     * *omission* is work that it counts on. */
    void (*refuse)(const char *message);
    void (*omit)(const char *message);
} cuda_host;

/* Call it before the program runs. `host` must last. */
void cuda_set_host(const cuda_host *host);

#endif
