#include "elf/limit.h"

#include <ptx/elf.h>

void require_image_size(reporter *faults, ptx_node node, uint64_t size)
{
    if (size <= PTX_MAX_IMAGE_SIZE)
        return;
    report(faults, PTX_ERROR, node, "this takes the image past its limit of %u MiB",
           PTX_MAX_IMAGE_SIZE >> 20);
    arena_fail(faults->memory, PTX_ERROR_LIMIT);
}
