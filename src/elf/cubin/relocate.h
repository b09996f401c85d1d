/* From the non-relocated image to the relocated one. Nothing moves or changes size. */
#ifndef PTX_ELF_CUBIN_RELOCATE_H
#define PTX_ELF_CUBIN_RELOCATE_H

#include <ptx/elf.h>

#include "elf/cubin/cubin.h"

typedef enum relocation_scope {
    RELOCATE_ALL,
    RELOCATE_DEBUG_DATA /* enough for reading: loaded sections keep their bytes */
} relocation_scope;

/* Gives sections and symbols their addresses in `copy`, which starts as a copy of the file, and
 * applies the relocations. */
void relocate(reporter *faults, const cubin *file, const ptx_image_options *options,
              relocation_scope scope, uint8_t *copy);

/* Warns if a relocation of that type in the section `target` has too few bits for the address of
 * `symbol`, and returns whether it did. */
bool warn_of_truncation(reporter *faults, uint32_t type, const char *target, const char *symbol,
                        uint64_t address);

#endif
