/* Making the rows of each function's line sequence, in the builder's `rows`. */
#ifndef PTX_ELF_IMAGE_ROWS_H
#define PTX_ELF_IMAGE_ROWS_H

#include "elf/image/source_files.h"

/* From `.loc`. A function gets no rows unless one names a line in a declared file. */
void make_source_rows(builder *build, const source_files *files);

/* From the lines of the PTX text, which is file number `file`. */
void make_ptx_rows(builder *build, uint32_t file);

#endif
