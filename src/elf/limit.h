/* The bound on the size of an image. */
#ifndef PTX_ELF_LIMIT_H
#define PTX_ELF_LIMIT_H

#include "elf/report.h"

/* Reports an error and fails with PTX_ERROR_LIMIT if an image of that size is too large. */
void require_image_size(reporter *faults, ptx_node node, uint64_t size);

#endif
