#include "exec/device/limits.h"

#include "support/arena.h"

enum {
    KIB = 1024,
    /* Few, as programs size their grids by it, and all of a cooperative grid takes memory. */
    MULTIPROCESSORS = 16
};

/* CUDA C++ Programming Guide, "Technical Specifications per Compute Capability". A row holds from
 * its number up to the next row's. */
static const struct generation {
    uint16_t number;
    uint16_t threads, blocks, shared_kib; /* of a multiprocessor */
    uint16_t block_shared_kib;
} generations[] = {
    {0, 2048, 32, 64, 48},     {70, 2048, 32, 96, 96},   {75, 1024, 16, 64, 64},
    {80, 2048, 32, 164, 163},  {86, 1536, 16, 100, 99},  {87, 1536, 16, 164, 163},
    {88, 1536, 16, 100, 99},   {89, 1536, 24, 100, 99},  {90, 2048, 32, 228, 227},
    {110, 1536, 24, 228, 227}, {120, 1536, 24, 100, 99},
};

ptx_run_limits exec_limits_of(unsigned number)
{
    const struct generation *row = &generations[COUNT_OF(generations) - 1];

    while (row->number > number)
        row--;
    return (ptx_run_limits){.major = number / 10,
                            .minor = number % 10,
                            .multiprocessors = MULTIPROCESSORS,
                            .grid = {INT32_MAX, UINT16_MAX, UINT16_MAX},
                            .block = {1024, 1024, 64},
                            .threads_per_block = 1024,
                            .threads_per_multiprocessor = row->threads,
                            .blocks_per_multiprocessor = row->blocks,
                            .blocks_per_cluster = number >= 90 ? 16 : 0,
                            .shared_per_block = 48 * KIB,
                            .shared_per_block_optin = row->block_shared_kib * (uint32_t)KIB,
                            .shared_per_multiprocessor = row->shared_kib * (uint32_t)KIB,
                            .reserved_shared_per_block = number >= 80 ? KIB : 0,
                            .registers_per_block = 64 * KIB,
                            .constant_memory = 64 * KIB,
                            .parameter_bytes = number >= 70 ? 32764 : 4096,
                            .heap = 8 * KIB * KIB,
                            .stack = 512 * KIB};
}
