/* Giving each function a section, and each instruction and label an offset in it. */
#ifndef PTX_ELF_IMAGE_CODE_LAYOUT_H
#define PTX_ELF_IMAGE_CODE_LAYOUT_H

#include "elf/image/builder.h"

enum {
    SLOT_SIZE = 16 /* the code that the default layout gives each instruction */
};

/* On its way through the module, also gathers the statements that later steps need. */
void lay_out_code(builder *build);

#endif
