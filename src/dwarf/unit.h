/* A small compile unit for a module without DIEs. Debuggers reach lines only through one. */
#ifndef PTX_DWARF_UNIT_H
#define PTX_DWARF_UNIT_H

#include "dwarf/builder.h"

/* Describes the functions, and the inlined calls in the builder's rows. `lines` is the offset of
 * the unit's program in .debug_line. */
void add_compile_unit(builder *build, const char *name, size_t lines);

#endif
