/* Fat binaries: PTX and cubins for several architectures. docs/binaries.md has the layout. */
#ifndef PTX_ELF_BINARY_FATBIN_H
#define PTX_ELF_BINARY_FATBIN_H

#include "elf/binary/catalog.h"
#include "support/map.h"

#define FATBIN_MAGIC "\x50\xed\x55\xba"

/* Reads fat binaries that lie end to end, and adds those with functions but no PTX to `gap`.
 * `linked` has the offsets of those that device linking made, whose sources lie elsewhere. */
void catalog_fatbins(catalog *found, const region *all, const map *linked, ptx_binary_gap *gap);

#endif
