/* The two line sections: .nv_debug_line_sass for PTX lines, and .debug_line for the source. */
#ifndef PTX_ELF_IMAGE_LINES_H
#define PTX_ELF_IMAGE_LINES_H

#include "elf/image/builder.h"

/* Also adds a compile unit if the module has no DIEs. */
void add_lines(builder *build);

#endif
