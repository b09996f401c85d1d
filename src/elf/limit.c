#include "elf/limit.h"

void refuse_image_size(reporter *faults, ptx_node node)
{
    report(faults, PTX_ERROR, node, "this takes the image past its limit of %u MiB",
           PTX_MAX_IMAGE_SIZE >> 20);
    arena_fail(faults->memory, PTX_ERROR_LIMIT);
}
