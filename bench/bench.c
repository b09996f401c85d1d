/* Usage: bench FOLDER [FILE]...
 * Times the tools that are on PATH beside ptxas, on the files or on inputs that it makes in FOLDER.
 * `make bench` runs it. */
#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "inputs.h"
#include "measure.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    FILE_ROUNDS = 21,
    OLDEST_ARCHITECTURE = 75 /* that current releases of ptxas take */
};

typedef struct path {
    char text[PATH_MAX];
} path;

static path path_in(const char *folder, const char *name)
{
    path joined;

    snprintf(joined.text, sizeof joined.text, "%s/%s", folder, name);
    return joined;
}

static path make_input(const char *folder, const char *name, unsigned kernels, bool debug)
{
    const path made = path_in(folder, name);
    FILE *out = fopen(made.text, "w");

    if (out)
        write_module(out, kernels, debug);
    if (!out || ferror(out) || fclose(out) != 0)
        err(EXIT_FAILURE, "cannot write %s", made.text);
    return made;
}

static double size_of(const char *file)
{
    struct stat status;

    if (stat(file, &status) != 0)
        err(EXIT_FAILURE, "cannot read %s", file);
    return (double)status.st_size;
}

/* With a virtual architecture ptxas checks a module and generates no code. */
static void choose_architecture(const char *file, char *option, size_t size)
{
    FILE *in = fopen(file, "r");
    char line[256], name[8] = "";

    if (!in)
        err(EXIT_FAILURE, "cannot read %s", file);
    while (fgets(line, sizeof line, in) && sscanf(line, " .target sm_%7[0-9af]", name) != 1)
        continue;
    fclose(in);
    if (strtol(name, NULL, 10) < OLDEST_ARCHITECTURE)
        snprintf(name, sizeof name, "%d", OLDEST_ARCHITECTURE);
    snprintf(option, size, "-arch=compute_%s", name);
}

/* Prints the label, and instead of figures why there are none. */
static bool start_row(const command *job)
{
    printf("  %-16s", job->label);
    if (job->status == NOT_FOUND)
        printf("not measured: %s is not on PATH\n", job->words[0]);
    else if (job->status != 0)
        printf("not measured: %s ends with status %d\n", job->words[0], job->status);
    return job->status == 0;
}

static void print_throughput(const command *job, const command *ptxas, double bytes)
{
    printf("%9.1f%9.1f%10.1f%10.1f", job->cpu_seconds * 1e3, bytes / 1e6 / job->cpu_seconds,
           job->peak_bytes / 1e6, job->peak_bytes / bytes);
    if (ptxas->status == 0)
        printf("%10.1f", ptxas->cpu_seconds / job->cpu_seconds);
    putchar('\n');
}

static void print_latency(const command *job)
{
    printf("%9.2f%9.2f\n", job->cpu_seconds * 1e3, job->wall_seconds * 1e3);
}

/* A large file shows throughput, and a small one latency. Returns whether our tools all passed. */
static bool bench_file(const char *folder, const char *file, const char *latency_title)
{
    const double bytes = size_of(file);
    const path output = path_in(folder, "output");
    char architecture[32];
    bool passed = true;

    choose_architecture(file, architecture, sizeof architecture);
    command jobs[] = {
        {.label = "ptxas's check", .words = {"ptxas", "-c", architecture, "-o", output.text, file}},
        {.label = "lexing", .words = {"ptx-stage", "lex", file}},
        {.label = "parsing", .words = {"ptx-stage", "parse", file}},
        {.label = "formatting", .words = {"ptxfmt", file}},
        {.label = "checking", .words = {"ptx-lint", "--disable=all", file}},
        {.label = "linting", .words = {"ptx-lint", file}},
        {.label = "writing images", .words = {"ptx-elf", "build", "-o", output.text, file}}};
    measure(jobs, COUNT(jobs), latency_title ? MAX_ROUNDS : FILE_ROUNDS);

    if (latency_title)
        printf("\n%s, %.0f bytes\n%27s%9s\n", latency_title, bytes, "CPU ms", "wall ms");
    else
        printf("\n%s, %.2f MB\n%27s%9s%10s%10s%10s\n", file, bytes / 1e6, "CPU ms", "MB/s",
               "peak MB", "x input", "x ptxas");
    for (const command *job = jobs; job < jobs + COUNT(jobs); job++) {
        if (!start_row(job))
            passed = passed && job == jobs;
        else if (latency_title)
            print_latency(job);
        else
            print_throughput(job, &jobs[0], bytes);
    }
    fflush(stdout);
    return passed;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(EXIT_FAILURE, "usage: bench FOLDER [FILE]...");
    const char *const folder = argv[1];
    bool passed = true;

    printf("Whole processes: the median of %d runs on a large file, and of %d on a small one.\n",
           FILE_ROUNDS, MAX_ROUNDS);
    for (int index = 2; index < argc; index++)
        passed &= bench_file(folder, argv[index], NULL);
    if (argc == 2) {
        passed &= bench_file(folder, make_input(folder, "optimised.ptx", 400, false).text, NULL);
        passed &= bench_file(folder, make_input(folder, "debug.ptx", 220, true).text, NULL);
    }
    passed &= bench_file(folder, make_input(folder, "kernel.ptx", 1, false).text, "One kernel");
    passed &= bench_file(folder, make_input(folder, "empty.ptx", 0, false).text, "Start-up");
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
