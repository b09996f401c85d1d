/* The caller's options for a pair of images. */
#ifndef PTX_ELF_IMAGE_OPTIONS_H
#define PTX_ELF_IMAGE_OPTIONS_H

#include <ptx/elf.h>

#include "support/options.h"

/* False if they are invalid. The allocator is by default that of `module`, if there is one. */
static inline bool image_options_read(ptx_image_options *out, const ptx_image_options *given,
                                      const ptx_module *module)
{
    if (!options_read(out, sizeof *out, given) || out->sm > PTX_MAX_SM)
        return false;
    if (!out->allocator && module)
        out->allocator = ptx_module_allocator(module);
    return true;
}

#endif
