/* Choosing where the sections and symbols of an image are loaded. */
#ifndef PTX_ELF_CUBIN_ADDRESSES_H
#define PTX_ELF_CUBIN_ADDRESSES_H

#include <ptx/elf.h>

#include "elf/cubin/cubin.h"

/* Both by index. */
typedef struct load_addresses {
    uint64_t *sections; /* 0 for one that is not loaded */
    uint64_t *symbols;
} load_addresses;

/* Refuses sections that overlap or run past 2^64. */
load_addresses choose_addresses(reporter *faults, const cubin *file,
                                const ptx_image_options *options);

#endif
