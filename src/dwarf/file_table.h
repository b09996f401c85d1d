/* The directories and files in the header of .debug_line. */
#ifndef PTX_DWARF_FILE_TABLE_H
#define PTX_DWARF_FILE_TABLE_H

#include "dwarf/builder.h"

typedef struct file_table {
    buffer encoded;
    map numbers;        /* the index of a `.file` -> its number in the table */
    const char **paths; /* by number */
} file_table;

/* The `.file` directives. DIEs name files by index, so each keeps its index as its number, unless
 * that is 0 or would leave a vast gap. */
file_table source_file_table(const builder *build);

/* One file, with number 1. */
file_table single_file_table(arena *memory, const char *path);

#endif
