/* Usage: matrices MATRICES.ptx
 * Times a product on the executor's tensor cores against scalar C, whose result it must equal. */
#include <ptx/run.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    SIDE = 512,
    ELEMENTS = SIDE * SIDE
};

static const struct kernel {
    const char *name;
    uint32_t rows, threads; /* of a block */
} kernels[] = {{"wmma", 16, 32}, {"wgmma", 64, 128}};

static _Alignas(256) uint16_t halves[2][ELEMENTS];
static _Alignas(256) float inputs[2][ELEMENTS], result[ELEMENTS], expected[ELEMENTS];
static char ptx[1 << 14];

static double seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void fill_inputs(void)
{
    static const uint16_t codes[] = {0xbc00, 0, 0x3c00};

    for (uint32_t i = 0; i < 2 * ELEMENTS; i++) {
        const uint32_t choice = (i * 2654435761U >> 16) % 3;

        halves[i / ELEMENTS][i % ELEMENTS] = codes[choice];
        inputs[i / ELEMENTS][i % ELEMENTS] = (float)choice - 1;
    }
}

static double time_scalar(void)
{
    const double start = seconds();

    for (size_t i = 0; i < ELEMENTS; i++) {
        for (size_t k = 0; k < SIDE; k++)
            expected[i] += inputs[0][i / SIDE * SIDE + k] * inputs[1][i % SIDE * SIDE + k];
    }
    return seconds() - start;
}

/* Negative if anything goes wrong. */
static double time_kernel(const struct kernel *kernel, bool checks)
{
    const ptx_run_device_options options = {
        .size = sizeof options, .jobs = 1, .unchecked = checks ? 0 : UINT32_MAX};
    ptx_run_address a, b, c;
    const void *arguments[] = {&a, &b, &c};
    const ptx_run_launch_options launch = {.size = sizeof launch,
                                           .grid = {SIDE / 16, SIDE / kernel->rows, 1},
                                           .block = {kernel->threads, 1, 1},
                                           .arguments = arguments};
    ptx_run_device *device = NULL;
    ptx_run_module *module;

    memset(result, 0, sizeof result);

    const double start = seconds();
    bool is_right = ptx_run_device_new(&options, &device) == PTX_OK &&
                    ptx_run_module_load(device, ptx, strlen(ptx), NULL, &module, NULL) == PTX_OK &&
                    ptx_run_map(device, halves[0], sizeof halves[0], false, "a", &a) == PTX_OK &&
                    ptx_run_map(device, halves[1], sizeof halves[1], false, "b", &b) == PTX_OK &&
                    ptx_run_map(device, result, sizeof result, false, "c", &c) == PTX_OK &&
                    ptx_run_launch(ptx_run_kernel_find(module, kernel->name), &launch) == PTX_OK &&
                    ptx_run_finding_count(device) == 0;
    const double taken = seconds() - start;

    ptx_run_device_free(device);
    for (size_t i = 0; i < ELEMENTS; i++)
        is_right &= result[i] == expected[i];
    return is_right ? taken : -1;
}

int main(int count, char **words)
{
    FILE *file = count == 2 ? fopen(words[1], "r") : NULL;

    if (!file || (fread(ptx, 1, sizeof ptx, file) == sizeof ptx) + (fclose(file) != 0) > 0)
        return fputs("usage: matrices MATRICES.ptx\n", stderr), 2;
    fill_inputs();

    const double scalar = time_scalar();

    printf("\nA 512-cube product, over the %.2f s of scalar C\n", scalar);
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++) {
        const double plain = time_kernel(&kernels[i], false),
                     checked = time_kernel(&kernels[i], true);

        if (plain < 0 || checked < 0)
            return fprintf(stderr, "matrices: '%s' gives a wrong result\n", kernels[i].name), 1;
        printf("%-6s%8.2f with no checks%8.2f with all\n", kernels[i].name, plain / scalar,
               checked / scalar);
    }
    return 0;
}
