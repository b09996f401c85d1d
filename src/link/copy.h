/* Copying from an input to the output, with new names and file numbers. */
#ifndef PTX_LINK_COPY_H
#define PTX_LINK_COPY_H

#include "link/linker.h"

/* A node like `node`, without its children. */
ptx_node link_copy_alone(linker *link, const link_unit *unit, ptx_node node);

/* Copies `node`, with all below it, to the end of `parent` and into the same field. */
ptx_node link_copy(linker *link, const link_unit *unit, ptx_node node, ptx_node parent);

/* Adds a node with no children to the end of `parent`. */
ptx_node link_add(linker *link, ptx_node parent, ptx_field field, ptx_node_kind kind,
                  const char *text);

/* The output's index for a file. One that the input does not declare stays undeclared. */
uint32_t link_file_number(const linker *link, const link_unit *unit, uint64_t index);

#endif
