/* A way to run the benchmark's kernels. */
#ifndef BENCH_RUN_ENGINE_H
#define BENCH_RUN_ENGINE_H

#include <stdbool.h>
#include <stddef.h>

enum {
    BLOCK_THREADS = 256,
    BUFFER_FLOATS = (1 << 22) + 4096
};

typedef struct engine engine;

struct engine {
    /* Runs one kernel to its end, with `out` then up to date. */
    bool (*run)(engine *self, const char *kernel, size_t threads);
    float *in, *out;
};

/* Each is NULL if it cannot be had. They last until the process ends. */
engine *executor_engine(const char *ptx, unsigned jobs, bool checks, float *in, float *out);
engine *opencl_engine(const char *library, const char *platform, const char *source, float *in,
                      float *out);

#endif
