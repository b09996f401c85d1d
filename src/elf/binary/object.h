/* One file or member of an archive: an ELF file for the host, a cubin or a fat binary. */
#ifndef PTX_ELF_BINARY_OBJECT_H
#define PTX_ELF_BINARY_OBJECT_H

#include <libelf.h>

#include "elf/binary/catalog.h"

/* `elf` is libelf's handle on `file`. Anything else than the kinds above adds nothing. */
void catalog_object(catalog *found, arena *scratch, Elf *elf, const region *file);

#endif
