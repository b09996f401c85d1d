/* Making the non-relocated image of a module. */
#ifndef PTX_ELF_IMAGE_BUILD_H
#define PTX_ELF_IMAGE_BUILD_H

#include "elf/image/builder.h"

/* Returns the image in a block of `memory`. */
uint8_t *build_image(reporter *faults, const ptx_image_options *options, arena *memory,
                     size_t *size);

/* Runs every step but the writing. The builder starts zeroed. */
void build_object(builder *build, reporter *faults, const ptx_image_options *options);

#endif
