/* Making the rows of each function's line sequence from `.loc`, in the builder's `rows`. */
#ifndef PTX_ELF_IMAGE_ROWS_H
#define PTX_ELF_IMAGE_ROWS_H

#include "elf/image/source_files.h"

/* A function gets no rows unless a `.loc` names a line in a declared file. */
void make_source_rows(builder *build, const source_files *files);

#endif
