/* The functions that are inlined in the builder's rows, by their names in the source. */
#ifndef PTX_ELF_IMAGE_INLINED_H
#define PTX_ELF_IMAGE_INLINED_H

#include "dwarf/write/unit.h"
#include "elf/image/builder.h"

/* Each comes once. Sets `*count`. */
const inlined_function *find_inlined_functions(const builder *build, size_t *count);

#endif
