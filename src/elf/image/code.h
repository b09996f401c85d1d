/* Filling each function's section, with a back end's code or with NOPs. */
#ifndef PTX_ELF_IMAGE_CODE_H
#define PTX_ELF_IMAGE_CODE_H

#include "elf/image/builder.h"

void add_code(builder *build);

#endif
