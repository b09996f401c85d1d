#include <ptx/run.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

typedef struct executor {
    engine base;
    ptx_run_module *module;
    ptx_run_address in, out;
} executor;

static bool run(engine *self, const char *kernel, size_t threads)
{
    const executor *it = (executor *)self;
    const void *arguments[] = {&it->in, &it->out};
    const ptx_run_launch_options launch = {.size = sizeof launch,
                                           .grid = {(uint32_t)(threads / BLOCK_THREADS), 1, 1},
                                           .block = {BLOCK_THREADS, 1, 1},
                                           .arguments = arguments};

    return ptx_run_launch(ptx_run_kernel_find(it->module, kernel), &launch) == PTX_OK;
}

engine *executor_engine(const char *ptx, unsigned jobs, bool checks, float *in, float *out)
{
    const ptx_run_device_options options = {
        .size = sizeof options, .jobs = jobs, .unchecked = checks ? 0 : UINT32_MAX};
    const size_t bytes = BUFFER_FLOATS * sizeof(float);
    executor *it = malloc(sizeof *it);
    ptx_run_device *device = NULL;

    if (it && ptx_run_device_new(&options, &device) == PTX_OK &&
        ptx_run_module_load(device, ptx, strlen(ptx), NULL, &it->module, NULL) == PTX_OK &&
        ptx_run_map(device, in, bytes, false, "in", &it->in) == PTX_OK &&
        ptx_run_map(device, out, bytes, false, "out", &it->out) == PTX_OK) {
        it->base = (engine){run, in, out};
        return &it->base;
    }
    ptx_run_device_free(device);
    free(it);
    return NULL;
}
