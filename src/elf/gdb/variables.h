/* DIEs of our own for variables: those of a module that has no DIEs, and the launcher's. */
#ifndef PTX_ELF_GDB_VARIABLES_H
#define PTX_ELF_GDB_VARIABLES_H

#include "elf/gdb/slots.h"
#include "elf/image/builder.h"

/* For the builder's `extras`. */
const unit_extras *describe_ptx_variables(arena *memory, ptx_gdb_image *image,
                                          const builder *build);

/* A whole unit, for a ptx_gdb_builtins at that address. */
void describe_builtins(buffer *info, buffer *table, uint64_t address);

#endif
