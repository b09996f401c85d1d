/* The sections that a module supplies, in `.section` blocks and `@@DWARF` lines. */
#ifndef PTX_ELF_IMAGE_SECTIONS_H
#define PTX_ELF_IMAGE_SECTIONS_H

#include "elf/image/builder.h"

/* Gathers their bytes, with zeros where resolve_references() will put the value of a name. */
void assemble_sections(builder *build);

/* NULL if the module has no such section. */
supplied_section *find_supplied(const builder *build, const char *name);

/* The module's section of that name, for appending to, or else a new one. */
section *debug_section(builder *build, const char *name);

#endif
