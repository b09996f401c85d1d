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

/* The same for a sequence in file number `file` that line_advance() and line_end_sequence() have
 * encoded, starting from offset 0 and line 1. */
void line_program_add_encoded(const line_program *program, uint32_t symbol, uint32_t file,
                              const char *rows, size_t length);

void line_program_end(const line_program *program);

/* Moves the address and the line, and makes a row. */
void line_advance(buffer *out, uint32_t bytes, int64_t lines);

/* Moves the address to the end of the code. */
void line_end_sequence(buffer *out, uint32_t bytes);

#endif
