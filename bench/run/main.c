/* Usage: run KERNELS.ptx KERNELS.cl
 * Times the executor, and OpenCL's interpreter and compiler where they are installed, against
 * scalar C. Every result must equal that of C. It also weighs the memory of the checks. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "engine.h"

#define KERNEL(name, ...)                                                                          \
    static void name(const float *in, float *out, int threads)                                     \
    {                                                                                              \
        (void)in;                                                                                  \
        for (int i = 0; i < threads; i++) {                                                        \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#include "kernels.cl"

enum {
    ROUNDS = 3,
    KERNELS = 5
};

#define SLOW 1.0 /* seconds, past which one round will do */

static const struct kernel {
    const char *name;
    void (*native)(const float *in, float *out, int threads);
    size_t threads;
    size_t floats; /* that it touches, for each thread */
} kernels[KERNELS] = {{"stream", stream, 1 << 22, 2},
                      {"blur", blur, 1 << 21, 2},
                      {"product", product, 1 << 16, 2},
                      {"escape", escape, 1 << 18, 1},
                      {"scramble", scramble, 1 << 16, 1}};

static _Alignas(4096) float in[BUFFER_FLOATS], out[BUFFER_FLOATS], expected[BUFFER_FLOATS];
static char ptx[1 << 18], opencl[1 << 14];

static double seconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The least time of some rounds. With no engine, that of C. */
static double best_time(engine *with, const struct kernel *kernel, size_t threads, clockid_t clock)
{
    double best = INFINITY;

    for (int round = 0; round < ROUNDS && (round < 1 || best < SLOW); round++) {
        const double start = seconds(clock);

        if (!with)
            kernel->native(in, expected, (int)threads);
        else if (!with->run(with, kernel->name, threads))
            return NAN;
        best = fmin(best, seconds(clock) - start);
    }
    return best;
}

/* Prints the time of `measured` over that of `base`, on a share of each kernel's threads. */
static bool print_row(const char *label, engine *measured, engine *base, size_t divisor)
{
    const clockid_t clock = base ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID;
    double product = 1;
    bool is_right = true;

    printf("%-34s", label);
    for (const struct kernel *kernel = kernels; kernel < kernels + KERNELS; kernel++) {
        const size_t threads = kernel->threads / divisor;
        const double reference = best_time(base, kernel, threads, clock);

        memset(out, 0xff, sizeof out);

        const double ratio = best_time(measured, kernel, threads, clock) / reference;

        kernel->native(in, expected, (int)threads);
        for (size_t i = 0; i < threads; i++)
            is_right &= out[i] == expected[i];
        printf("%10.2f", ratio);
        product *= ratio;
    }
    printf("%10.2f%s\n", pow(product, 1.0 / KERNELS), is_right ? "" : "  WRONG RESULTS");
    return is_right;
}

/* The peak resident bytes of a process that runs the kernel; NaN if it fails. */
static double peak_memory(engine *with, const struct kernel *kernel)
{
    struct rusage usage;
    int status = 0;
    const pid_t child = fork();

    if (child == 0)
        _exit(!with->run(with, kernel->name, kernel->threads));
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        return NAN;
    return 1024.0 * (double)usage.ru_maxrss;
}

/* This comes first, while the heap has no freed memory for the checks to use again. */
static void print_memory(engine *checked, engine *plain)
{
    printf("%-34s", "libptx-run, all checks");
    for (const struct kernel *kernel = kernels; kernel < kernels + KERNELS; kernel++)
        printf("%10.2f", (peak_memory(checked, kernel) - peak_memory(plain, kernel)) /
                             (double)(kernel->threads * kernel->floats * sizeof(float)));
    putchar('\n');
}

static void print_heading(const char *title)
{
    printf("\n%-34s", title);
    for (size_t i = 0; i < KERNELS; i++)
        printf("%10s", kernels[i].name);
}

/* Each has a process, as they bring different releases of LLVM. */
static void print_opencl(const char *label, const char *library, const char *platform,
                         size_t divisor)
{
    fflush(stdout);
    if (fork() != 0) {
        wait(NULL);
        return;
    }

    engine *other = opencl_engine(library, platform, opencl, in, out);

    if (other)
        print_row(label, other, NULL, divisor);
    else
        printf("%-34s not installed\n", label);
    fflush(stdout);
    _exit(0);
}

static bool read_text(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "r");

    return file && (fread(text, 1, size, file) < size) + (fclose(file) == 0) == 2;
}

int main(int count, char **words)
{
    if (count != 3 || !read_text(words[1], ptx, sizeof ptx) ||
        !read_text(words[2], opencl, sizeof opencl))
        return fputs("usage: run KERNELS.ptx KERNELS.cl\n", stderr), 2;
    for (size_t i = 0; i < BUFFER_FLOATS; i++)
        in[i] = (float)(i % 13) - 6;

    engine *plain = executor_engine(ptx, 1, false, in, out);
    engine *paired = executor_engine(ptx, 2, false, in, out);
    engine *checked = executor_engine(ptx, 1, true, in, out);

    if (!plain || !paired || !checked)
        return fputs("run: the kernels do not load\n", stderr), 1;
    print_heading("Added memory, over what is touched");
    putchar('\n');
    print_memory(checked, plain);
    print_heading("CPU time, over that of scalar C");
    printf("%10s\n", "mean");

    bool is_right = print_row("libptx-run, no checks", plain, NULL, 1);

    is_right &= print_row("libptx-run, all checks", checked, NULL, 1);
    print_opencl("PoCL, once compiled", "libOpenCL.so.1", "Portable", 1);
    print_opencl("Oclgrind, on 1/256 of the work", "/usr/lib/oclgrind/liboclgrind-rt.so",
                 "Oclgrind", 256);
    is_right &= print_row("Gain from a second core", plain, paired, 1);
    return !is_right;
}
