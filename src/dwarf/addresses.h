/* Choosing where the sections of an image are loaded. */
#ifndef PTX_DWARF_ADDRESSES_H
#define PTX_DWARF_ADDRESSES_H

#include <ptx/elf.h>

#include "dwarf/cubin.h"

/* An address for each section, which is 0 for one that is not loaded. Refuses addresses that
 * overlap or run past 2^64. */
uint64_t *choose_addresses(reporter *faults, const cubin *file, const ptx_image_options *options);

#endif
