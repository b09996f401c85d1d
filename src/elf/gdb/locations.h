/* Rewriting the locations in a module's own DIEs, in place, so that they lead through slots. */
#ifndef PTX_ELF_GDB_LOCATIONS_H
#define PTX_ELF_GDB_LOCATIONS_H

#include "elf/gdb/slots.h"
#include "elf/image/builder.h"

/* The builder's sections are relocated, and `addresses` has that of each of its ELF symbols. What
 * is faulty stays as it is. */
void rewrite_locations(ptx_gdb_image *image, const builder *build, const uint64_t *addresses);

#endif
