/* The maps from PTX registers to a machine's: .nv_debug_info_reg_sass and _reg_type. */
#ifndef PTX_ELF_IMAGE_REGISTERS_H
#define PTX_ELF_IMAGE_REGISTERS_H

#include "elf/image/builder.h"

/* Also settles the size of each frame, which holds the registers that overflow. */
void add_register_maps(builder *build);

#endif
