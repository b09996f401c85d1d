/* Encoding rows as a DWARF 2 line program, with NVIDIA's opcode for inlined calls. */
#ifndef PTX_DWARF_WRITE_LINE_PROGRAM_H
#define PTX_DWARF_WRITE_LINE_PROGRAM_H

#include "dwarf/write/output.h"

typedef struct line_row {
    uint32_t offset, file, line, column;
    uint32_t call; /* if inlined, the number of the call's row, from 1 in its function */
    uint32_t name; /* if inlined, the offset of the function's name in .debug_str */
} line_row;

/* A function's code and its rows, which come by rising offset. */
typedef struct line_sequence {
    uint32_t symbol, size;
    const line_row *rows;
    uint32_t row_count;
} line_sequence;

typedef struct line_program {
    dwarf_output target;
    size_t address_size;
    bool has_inlining; /* if not, `call` and `name` are left out */
    size_t length_field;
} line_program;

/* `tables` holds the directories and the files, each list with its final NUL. */
void line_program_begin(line_program *program, const char *tables, size_t tables_length);

void line_program_add(const line_program *program, const line_sequence *code);

void line_program_end(const line_program *program);

#endif
