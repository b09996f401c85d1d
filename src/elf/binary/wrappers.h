/* The records by which a program hands its fat binaries to CUDA's runtime. */
#ifndef PTX_ELF_BINARY_WRAPPERS_H
#define PTX_ELF_BINARY_WRAPPERS_H

#include "elf/binary/sections.h"
#include "support/map.h"

/* Whether find_linked_fatbins() needs the section. */
bool is_wrapper_section(const char *name);

/* The offsets in `loaded` of the fat binaries that device linking made. */
map find_linked_fatbins(reporter *faults, arena *memory, const section_list *list,
                        const named_section *loaded);

#endif
