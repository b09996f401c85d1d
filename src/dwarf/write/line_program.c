#include "dwarf/write/line_program.h"

#include "dwarf/constants.h"
#include "dwarf/cuda.h"

/* As ptxas has them. */
enum {
    VERSION = 2,
    LINE_BASE = -5,
    LINE_RANGE = 14,
    OPCODE_BASE = 10
};

static const line_row initial_row = {.file = 1, .line = 1};

void line_program_begin(line_program *program, const char *tables, size_t tables_length)
{
    static const uint8_t operand_counts[OPCODE_BASE - 1] = {0, 1, 1, 1, 1, 0, 0, 0, 1};
    buffer *out = program->target.bytes;

    program->length_field = begin_length(out, 4);
    put_integer(out, VERSION, 2);
    const size_t header_length = begin_length(out, 4);
    put_byte(out, 1); /* the least length of an instruction */
    put_byte(out, 1); /* each row starts a statement */
    put_byte(out, (uint8_t)LINE_BASE);
    put_byte(out, LINE_RANGE);
    put_byte(out, OPCODE_BASE);
    buffer_append(out, operand_counts, sizeof operand_counts);
    buffer_append(out, tables, tables_length);
    if (program->has_inlining)
        put_integer(out, 0, 4); /* where in .debug_str the names count from */
    end_length(out, header_length, 4);
}

/* Our extended opcodes are short, so their length takes one byte. */
static size_t begin_extended(buffer *out, unsigned opcode)
{
    put_byte(out, 0);
    const size_t length = begin_length(out, 1);
    put_byte(out, opcode);
    return length;
}

static void put_standard(buffer *out, unsigned opcode, uint64_t operand)
{
    put_byte(out, opcode);
    put_uleb(out, operand);
}

void line_advance(buffer *out, uint32_t bytes, int64_t lines)
{
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        put_byte(out, DW_LNS_advance_line);
        put_sleb(out, lines);
        lines = 0;
    }
    const unsigned in_place = (unsigned)(lines - LINE_BASE + OPCODE_BASE);
    if (bytes > (UINT8_MAX - in_place) / LINE_RANGE) {
        put_standard(out, DW_LNS_advance_pc, bytes);
        bytes = 0;
    }
    put_byte(out, in_place + bytes * LINE_RANGE);
}

void line_end_sequence(buffer *out, uint32_t bytes)
{
    put_standard(out, DW_LNS_advance_pc, bytes);
    end_length(out, begin_extended(out, DW_LNE_end_sequence), 1);
}

static void put_row(const line_program *program, const line_row *last, const line_row *row)
{
    buffer *out = program->target.bytes;

    if (row->file != last->file)
        put_standard(out, DW_LNS_set_file, row->file);
    if (row->column != last->column)
        put_standard(out, DW_LNS_set_column, row->column);
    if (program->has_inlining && (row->call != last->call || row->name != last->name)) {
        const size_t length = begin_extended(out, LNE_INLINED_CALL);
        put_uleb(out, row->call);
        put_uleb(out, row->name);
        end_length(out, length, 1);
    }
    line_advance(out, row->offset - last->offset, (int64_t)row->line - last->line);
}

static void begin_sequence(const line_program *program, uint32_t symbol)
{
    const size_t length = begin_extended(program->target.bytes, DW_LNE_set_address);

    put_address(&program->target, program->address_size, symbol, 0);
    end_length(program->target.bytes, length, 1);
}

void line_program_add(const line_program *program, const line_sequence *code)
{
    const line_row *last = &initial_row;

    begin_sequence(program, code->symbol);
    for (size_t index = 0; index < code->row_count; index++) {
        put_row(program, last, &code->rows[index]);
        last = &code->rows[index];
    }
    line_end_sequence(program->target.bytes, code->size - last->offset);
}

void line_program_add_encoded(const line_program *program, uint32_t symbol, uint32_t file,
                              const char *rows, size_t length)
{
    begin_sequence(program, symbol);
    if (file != initial_row.file)
        put_standard(program->target.bytes, DW_LNS_set_file, file);
    buffer_append(program->target.bytes, rows, length);
}

void line_program_end(const line_program *program)
{
    end_length(program->target.bytes, program->length_field, 4);
}
