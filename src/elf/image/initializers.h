/* The first values of `.global` and `.const` variables. */
#ifndef PTX_ELF_IMAGE_INITIALIZERS_H
#define PTX_ELF_IMAGE_INITIALIZERS_H

#include "elf/image/builder.h"

void add_initializers(builder *build);

#endif
