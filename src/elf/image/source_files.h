/* Numbering the files of the `.file` directives for .debug_line. */
#ifndef PTX_ELF_IMAGE_SOURCE_FILES_H
#define PTX_ELF_IMAGE_SOURCE_FILES_H

#include "dwarf/write/file_table.h"
#include "elf/image/builder.h"

typedef struct source_files {
    file_table table;
    map numbers; /* the index of a `.file` -> its number in the table */
} source_files;

/* DIEs name files by index, so each keeps its index as its number, unless that is 0 or would leave
 * a vast gap. */
source_files number_source_files(const builder *build);

#endif
