/* Giving each variable an offset in its state space. */
#ifndef PTX_ELF_IMAGE_VARIABLES_H
#define PTX_ELF_IMAGE_VARIABLES_H

#include "elf/image/builder.h"

void lay_out_variables(builder *build);

#endif
