/* Fat binaries: PTX and cubins for several architectures. docs/binaries.md has the layout. */
#ifndef PTX_ELF_BINARY_FATBIN_H
#define PTX_ELF_BINARY_FATBIN_H

#include "elf/binary/catalog.h"

#define FATBIN_MAGIC "\x50\xed\x55\xba"

/* Reads fat binaries that lie end to end. `skips_linked` says that the PTX of the sources of a
 * linked cubin is elsewhere. */
void catalog_fatbins(catalog *found, const region *all, bool skips_linked);

#endif
