/* The directories and files in the header of a line program. */
#ifndef PTX_DWARF_WRITE_FILE_TABLE_H
#define PTX_DWARF_WRITE_FILE_TABLE_H

#include "support/buffer.h"

typedef struct file_entry {
    const char *path; /* NULL for a number that no file has */
    uint64_t timestamp, size;
} file_entry;

typedef struct file_table {
    buffer encoded;
    const char **paths; /* by number */
} file_table;

/* Files are numbered from 1 to `count`, so `entries[0]` is not used. */
file_table file_table_encode(arena *memory, const file_entry *entries, size_t count);

#endif
