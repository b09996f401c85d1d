/* What a name means in a section: an address, an offset or a place in a frame. */
#ifndef PTX_ELF_IMAGE_REFERENCES_H
#define PTX_ELF_IMAGE_REFERENCES_H

#include "elf/image/builder.h"

/* Fills in the operands that assemble_sections() left as zeros. */
void resolve_references(builder *build);

/* The name that an operand of that kind starts with, or none. */
static inline ptx_node first_name_in(const ptx_module *module, ptx_node operand, ptx_node_kind kind)
{
    if (kind == PTX_NODE_BINARY) {
        operand = ptx_node_child(module, operand, PTX_FIELD_LEFT);
        kind = ptx_node_kind_of(module, operand);
    }
    return kind == PTX_NODE_NAME ? operand : NO_NODE;
}

/* The offset in .debug_str that the `function_name` of a `.loc` gives. */
uint32_t resolve_function_name(builder *build, ptx_node operand);

#endif
