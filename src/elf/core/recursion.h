/* cuda-gdb finds a function's registers through one pointer, so in a recursion it would show those
 * of the innermost call for the outer ones too. It is better that it shows none. */
#ifndef PTX_ELF_CORE_RECURSION_H
#define PTX_ELF_CORE_RECURSION_H

#include "elf/core/core.h"

/* One of the core's images, or a copy of it in which no register has a place where such an outer
 * call stands. */
const uint8_t *core_hide_outer_calls(arena *memory, const ptx_core *core, const uint8_t *image);

#endif
