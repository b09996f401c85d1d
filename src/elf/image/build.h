/* Making the non-relocated image of a module. */
#ifndef PTX_ELF_IMAGE_BUILD_H
#define PTX_ELF_IMAGE_BUILD_H

#include "elf/image/builder.h"

/* Returns the image in a block of `memory`. */
uint8_t *build_image(reporter *faults, const ptx_image_options *options, arena *memory,
                     size_t *size);

/* The same as an object that is ready to be written. It lies in the reporter's arena, and does not
 * need the module. */
object build_finished_object(reporter *faults, const ptx_image_options *options);

/* Makes every section but that of the PTX text. The builder starts zeroed. */
void build_object(builder *build, reporter *faults, const ptx_image_options *options);

#endif
