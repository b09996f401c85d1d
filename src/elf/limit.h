/* The bound on the size of an image. */
#ifndef PTX_ELF_LIMIT_H
#define PTX_ELF_LIMIT_H

#include <ptx/elf.h>

#include "elf/report.h"

_Noreturn void refuse_image_size(reporter *faults, ptx_node node);

/* Reports an error and fails with PTX_ERROR_LIMIT if an image of that size is too large. */
static inline void require_image_size(reporter *faults, ptx_node node, uint64_t size)
{
    if (size > PTX_MAX_IMAGE_SIZE)
        refuse_image_size(faults, node);
}

#endif
