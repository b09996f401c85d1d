/* Usage: scaling FOLDER [SHAPE]...
 * Shows how the cost of the tools on PATH grows with their input. `make bench-scaling` runs it. */
#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure.h"
#include "shapes.h"

#define INPUT "shape.ptx"

enum {
    LARGE_ROUNDS = 80000,
    GROWTH = 4,
    RUNS = 3
};

static const command tools[] = {
    {.label = "ptxfmt", .words = {"ptxfmt", INPUT}},
    {.label = "ptx-lint", .words = {"ptx-lint", "--enable=all", "--max-errors=0", INPUT}},
    {.label = "ptx-elf", .words = {"ptx-elf", "build", "-o", "output", INPUT}},
    {.label = "stats", .words = {"ptx-inspect", "stats", INPUT}},
    {.label = "requires", .words = {"ptx-inspect", "requires", INPUT}},
    {.label = "diff", .words = {"ptx-inspect", "diff", INPUT, INPUT}}};

enum {
    TOOL_COUNT = sizeof tools / sizeof *tools
};

static void measure_shape(command *results, const shape *form, unsigned rounds)
{
    FILE *out = fopen(INPUT, "w");

    if (out)
        write_shape(out, form, rounds);
    if (!out || ferror(out) || fclose(out) != 0)
        err(EXIT_FAILURE, "cannot write " INPUT);
    memcpy(results, tools, sizeof tools);
    measure(results, TOOL_COUNT, RUNS);
}

/* Returns whether every tool came to an end by itself. Some shapes have faults on purpose. */
static bool print_row(const shape *form)
{
    const unsigned rounds = form->most ? form->most : LARGE_ROUNDS;
    command small[TOOL_COUNT], large[TOOL_COUNT];
    bool passed = true;

    measure_shape(small, form, rounds / GROWTH);
    measure_shape(large, form, rounds);
    printf("%-14s", form->name);
    for (size_t tool = 0; tool < TOOL_COUNT; tool++) {
        if (large[tool].status > 1)
            printf("    status %3d", large[tool].status);
        else
            printf("%8.0f %4.1fx", large[tool].cpu_seconds * 1e3,
                   large[tool].cpu_seconds / small[tool].cpu_seconds);
        passed &= large[tool].status <= 1;
    }
    putchar('\n');
    fflush(stdout);
    return passed;
}

static bool is_among(const char *name, char **names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

int main(int argc, char **argv)
{
    bool passed = true;

    if (argc < 2 || chdir(argv[1]) != 0)
        errx(EXIT_FAILURE, "usage: scaling FOLDER [SHAPE]...");
    printf(
        "CPU ms for %d repeats, or as many as the limits allow, and the rise from 1/%d of them.\n"
        "%14s",
        LARGE_ROUNDS, GROWTH, "");
    for (size_t tool = 0; tool < TOOL_COUNT; tool++)
        printf("%14s", tools[tool].label);
    putchar('\n');
    for (const shape *form = shapes; form->name; form++) {
        if (argc == 2 || is_among(form->name, argv + 2))
            passed &= print_row(form);
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
