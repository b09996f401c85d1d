/* PTX ISA, "Swizzling Modes": how tensor copies and `wgmma` permute shared memory. */
#ifndef PTX_EXEC_ASYNC_SWIZZLE_H
#define PTX_EXEC_ASYNC_SWIZZLE_H

#include <stdint.h>

enum {
    EXEC_SWIZZLE_CHUNK = 16, /* bytes that stay together */
    EXEC_SWIZZLE_LINE = 128  /* bytes that are permuted alike */
};

/* Where the byte that would be at a shared address is. `span` is 0 for no swizzle, or 32, 64 or
 * 128. The pattern starts `phase` lines past a multiple of 1,024 bytes. */
static inline uint64_t exec_swizzle(uint64_t address, uint32_t span, uint32_t phase)
{
    const uint64_t line = address / EXEC_SWIZZLE_LINE - phase;

    return span ? address ^ (line * EXEC_SWIZZLE_CHUNK & (span - 1)) : address;
}

#endif
