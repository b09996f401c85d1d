/* The copy of its PTX that a cubin has for debuggers. NUL ends each of its lines. */
#ifndef PTX_ELF_BINARY_CUBIN_TEXT_H
#define PTX_ELF_BINARY_CUBIN_TEXT_H

#include "elf/binary/region.h"

bool is_cubin_text(const char *section_name);

/* Linkable code has a number after the section's name, so that each source keeps its own. */
bool is_linkable_cubin_text(const char *section_name);

/* The architecture in the text's `.target`. */
const char *cubin_text_target(reporter *faults, arena *memory, const region *text);

/* Gives the text line feeds, in place. */
void cubin_text_end_lines(char *text, size_t length);

#endif
