/* The rows of every line program in a section, in DWARF 2 to 5, with NVIDIA's opcodes for inlining.
 */
#ifndef PTX_DWARF_READ_LINE_TABLE_H
#define PTX_DWARF_READ_LINE_TABLE_H

#include "dwarf/read/input.h"
#include "dwarf/read/intervals.h"

/* A position in a source function, and the call by which that function is inlined, if it is. */
typedef struct ptx_frame {
    const char *function, *file;
    ptx_position position;
    const struct ptx_frame *caller;
} ptx_frame;

typedef struct table_row {
    uint64_t address;
    ptx_frame frame; /* has a function and a caller only if the row is inlined */
    uint32_t call;   /* the number of the call's row, from 1 in the table; or 0 */
    bool ends_sequence;
} table_row;

typedef struct program_files {
    size_t first, count;
    unsigned first_number; /* 0 from DWARF 5 on, and before that 1 */
} program_files;

typedef struct line_table {
    VECTOR(table_row) rows;
    interval_map row_numbers;
    VECTOR(const char *) paths;
    VECTOR(program_files) programs;
    map program_numbers; /* offset in the section -> index + 1 */
} line_table;

/* Stops at a damaged program, with a fault that has no place. The table, in `memory`, points into
 * `section` and into the input's strings. */
line_table line_table_read(dwarf_input *input, arena *memory, const char *section_name,
                           cursor section);

/* NULL if no row covers the address. If several programs do, the first one counts. */
const table_row *line_table_row(const line_table *table, uint64_t address);

/* A file of the program that starts at that offset; NULL if there is none. */
const char *line_table_path(const line_table *table, uint64_t program, uint64_t file);

#endif
