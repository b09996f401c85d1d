/* How findings speak of memory. */
#ifndef PTX_EXEC_DEVICE_WORDING_H
#define PTX_EXEC_DEVICE_WORDING_H

#include "exec/device/region.h"
#include "support/buffer.h"

/* Appends, for example, "the shared variable 'tile' (1024 bytes)". */
void exec_word_region(buffer *text, const exec_region *region);

/* Appends where `bytes` bytes at an address lie: "4 bytes past the end of the ...". `nearest` may
 * be NULL, and its `start` is a generic address like the other. */
void exec_word_position(buffer *text, uint64_t address, uint64_t bytes, const exec_region *nearest);

static inline const char *exec_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* Three arguments for a format. */
#define SIDES(dim3) (dim3).x, (dim3).y, (dim3).z

#endif
