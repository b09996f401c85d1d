/* What a name means in a section: an address, an offset or a place in a frame. */
#ifndef PTX_ELF_IMAGE_REFERENCES_H
#define PTX_ELF_IMAGE_REFERENCES_H

#include "elf/image/builder.h"

/* Fills in the operands that assemble_sections() left as zeros. */
void resolve_references(builder *build);

/* The result has no offset or width yet, and no name unless the operand starts with one. */
reference reference_in(const builder *build, ptx_node operand);

/* The offset in .debug_str that the `function_name` of a `.loc` gives. */
uint32_t resolve_function_name(builder *build, ptx_node operand);

#endif
