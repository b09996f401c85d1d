/* cuda-gdb finds a function's registers through one pointer, so in a recursion it would show those
 * of the innermost call for the outer ones too. It is better that it shows none. */
#ifndef PTX_ELF_CORE_RECURSION_H
#define PTX_ELF_CORE_RECURSION_H

#include "elf/core/core.h"

typedef struct image_pair {
    const uint8_t *nonrelocated, *relocated;
} image_pair;

/* The core's images, or copies in which no register has a place where such an outer call stands. */
image_pair core_hide_outer_calls(arena *memory, const ptx_core *core);

#endif
