/* OpenCL 1.2, opened at run time so that the benchmark builds without it. */
#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

#include "engine.h"

enum {
    CL_PLATFORM_NAME = 0x902,
    CL_DEVICE_TYPE_CPU = 2,
    CL_MEM_USE_HOST_PTR = 8
};

#define FUNCTIONS(X)                                                                               \
    X(int, clGetPlatformIDs, unsigned, void **, unsigned *)                                        \
    X(int, clGetPlatformInfo, void *, unsigned, size_t, void *, size_t *)                          \
    X(int, clGetDeviceIDs, void *, uint64_t, unsigned, void **, unsigned *)                        \
    X(void *, clCreateContext, void *, unsigned, void **, void *, void *, int *)                   \
    X(void *, clCreateCommandQueue, void *, void *, uint64_t, int *)                               \
    X(void *, clCreateBuffer, void *, uint64_t, size_t, void *, int *)                             \
    X(void *, clCreateProgramWithSource, void *, unsigned, const char **, size_t *, int *)         \
    X(int, clBuildProgram, void *, unsigned, void **, const char *, void *, void *)                \
    X(void *, clCreateKernel, void *, const char *, int *)                                         \
    X(int, clSetKernelArg, void *, unsigned, size_t, const void *)                                 \
    X(int, clEnqueueNDRangeKernel, void *, void *, unsigned, size_t *, size_t *, size_t *,         \
      unsigned, void *, void *)                                                                    \
    X(int, clFinish, void *)

/* A process has one. On a CPU, a buffer that uses the host's pointer is that memory. */
static struct {
    engine base;
    void *queue, *program, *in, *out;
#define X(result, name, ...) result (*name)(__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */
    FUNCTIONS(X)
#undef X
} cl;

static bool run(engine *self, const char *name, size_t threads)
{
    void *kernel = cl.clCreateKernel(cl.program, name, NULL);
    size_t block = BLOCK_THREADS;

    (void)self;
    return kernel && !cl.clSetKernelArg(kernel, 0, sizeof cl.in, &cl.in) &&
           !cl.clSetKernelArg(kernel, 1, sizeof cl.out, &cl.out) &&
           !cl.clEnqueueNDRangeKernel(cl.queue, kernel, 1, NULL, &threads, &block, 0, NULL, NULL) &&
           !cl.clFinish(cl.queue);
}

static bool find(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);

    memcpy(function, &found, sizeof found);
    return found != NULL;
}

static void *device_of(const char *wanted)
{
    void *platforms[8], *device = NULL;
    unsigned count = 0;

    cl.clGetPlatformIDs(8, platforms, &count);
    for (unsigned i = 0; i < count && i < 8; i++) {
        char name[256] = "";

        cl.clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
        if (strstr(name, wanted))
            cl.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    }
    return device;
}

engine *opencl_engine(const char *library, const char *platform, const char *source, float *in,
                      float *out)
{
    const size_t bytes = BUFFER_FLOATS * sizeof(float);
    void *opened = dlopen(library, RTLD_NOW);

#define X(result, name, ...) &&find(opened, #name, &cl.name)
    void *device = opened FUNCTIONS(X) ? device_of(platform) : NULL;
#undef X
    void *context = device ? cl.clCreateContext(NULL, 1, &device, NULL, NULL, NULL) : NULL;

    if (!context)
        return NULL;
    cl.base = (engine){run, in, out};
    cl.queue = cl.clCreateCommandQueue(context, device, 0, NULL);
    cl.in = cl.clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, in, NULL);
    cl.out = cl.clCreateBuffer(context, CL_MEM_USE_HOST_PTR, bytes, out, NULL);
    cl.program = cl.clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    return cl.clBuildProgram(cl.program, 1, &device, "", NULL, NULL) ? NULL : &cl.base;
}
