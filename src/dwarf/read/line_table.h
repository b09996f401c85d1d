/* The rows of every line program in a section. libdwarf cannot read these: it refuses NVIDIA's
 * header, skips the opcodes for inlining, and finds a program only through a compile unit. */
#ifndef PTX_DWARF_READ_LINE_TABLE_H
#define PTX_DWARF_READ_LINE_TABLE_H

#include "dwarf/bytes.h"
#include "dwarf/read/intervals.h"
#include "dwarf/report.h"
#include "support/map.h"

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
} program_files;

typedef struct line_table {
    VECTOR(table_row) rows;
    interval_map row_numbers;
    VECTOR(const char *) paths;
    VECTOR(program_files) programs;
    map program_numbers; /* offset in the section -> index + 1 */
} line_table;

/* Refuses a damaged program. The table, in `memory`, points into both sections. `strings` is
 * .debug_str, which has the names of inlined functions. */
line_table line_table_read(reporter *faults, arena *memory, const char *section_name,
                           cursor section, cursor strings);

/* NULL if no row covers the address. If several programs do, the first one counts. */
const table_row *line_table_row(const line_table *table, uint64_t address);

/* A file of the program that starts at that offset; NULL if there is none. */
const char *line_table_path(const line_table *table, uint64_t program, uint64_t file);

#endif
