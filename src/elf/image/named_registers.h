/* Finding the registers that a debugger will ask for, so that they get their places first. */
#ifndef PTX_ELF_IMAGE_NAMED_REGISTERS_H
#define PTX_ELF_IMAGE_NAMED_REGISTERS_H

#include "elf/image/builder.h"

/* By symbol id, whether the DIEs or location lists name it. NULL if they name none. */
const bool *find_named_registers(const builder *build, arena *memory);

#endif
