#include "dwarf/read/line_table.h"

#include <dwarf.h>

#include "dwarf/cuda.h"
#include "support/file_name.h"

enum {
    /* Each path repeats its directory, so a small table can stand for vast ones. */
    MAX_PATH_MIB = 1024
};

/* The registers of DWARF's line state machine, and the two that NVIDIA adds. */
typedef struct machine {
    uint64_t address, file, line, column;
    uint64_t call, name;
} machine;

typedef struct program_reader {
    reporter *faults;
    arena *memory;
    line_table *table;
    cursor names; /* .debug_str, up to its last NUL */
    uint64_t path_bytes;
    /* Of the current program: */
    size_t offset;
    VECTOR(const char *) directories;
    uint64_t step, line_range, opcode_base, name_base;
    int64_t line_base;
    cursor operand_counts;
    machine now;
    size_t sequence; /* the index of the current sequence's first row */
} program_reader;

static const machine initial = {.file = 1, .line = 1};

static void add_file(program_reader *state, const char *path, cursor *in)
{
    const uint64_t directory = read_uleb(in);

    read_uleb(in); /* the timestamp */
    read_uleb(in); /* the size */
    path = file_name_from_table(
        state->memory,
        directory - 1 < state->directories.count ? state->directories.items[directory - 1] : "",
        path);
    state->path_bytes += strlen(path);
    if (state->path_bytes > (uint64_t)MAX_PATH_MIB << 20) {
        report(state->faults, PTX_ERROR, NO_NODE, "the paths of the source files take over %d MiB",
               MAX_PATH_MIB);
        arena_fail(state->memory, PTX_ERROR_LIMIT);
    }
    VECTOR_PUSH(state->memory, &state->table->paths, path);
    VECTOR_LAST(&state->table->programs).count++;
}

static bool read_header(program_reader *state, cursor in, uint64_t version)
{
    state->step = read_integer(&in, 1);
    cursor_take(&in, version >= 4 ? 2 : 1); /* operations in an instruction, and `is_stmt` */
    state->line_base = (int64_t)(read_integer(&in, 1) ^ 0x80) - 0x80;
    state->line_range = read_integer(&in, 1);
    state->opcode_base = read_integer(&in, 1);
    state->operand_counts = cursor_take(&in, state->opcode_base - 1);

    state->directories.count = 0;
    for (const char *directory; *(directory = read_string(&in));)
        VECTOR_PUSH(state->faults->memory, &state->directories, directory);
    for (const char *path; *(path = read_string(&in));)
        add_file(state, path, &in);
    state->name_base = in.end - in.at == 4 ? read_integer(&in, 4) : 0;
    return !in.overrun && state->line_range != 0;
}

static void add_row(program_reader *state, bool ends_sequence)
{
    line_table *table = state->table;
    const machine *now = &state->now;
    const uint64_t name = state->name_base + now->name;
    table_row row = {now->address, .ends_sequence = ends_sequence};

    if (now->line != 0 && now->line <= UINT32_MAX) {
        row.frame.file = line_table_path(table, state->offset, now->file);
        row.frame.position.line = (uint32_t)now->line;
        row.frame.position.column = now->column <= UINT32_MAX ? (uint32_t)now->column : 0;
    }
    if (now->call != 0 && now->call <= table->rows.count - state->sequence) {
        row.call = (uint32_t)(state->sequence + now->call);
        row.frame.function =
            name < state->names.end ? (const char *)state->names.bytes + name : NULL;
    }
    VECTOR_PUSH(state->memory, &table->rows, row);
    if (ends_sequence) {
        state->now = initial;
        state->sequence = table->rows.count;
    }
}

static void run_extended(program_reader *state, cursor *in)
{
    cursor operands = cursor_take(in, read_uleb(in));

    switch (read_integer(&operands, 1)) {
    case DW_LNE_end_sequence:
        add_row(state, true);
        break;
    case DW_LNE_set_address:
        state->now.address = read_integer(&operands, operands.end - operands.at == 4 ? 4 : 8);
        break;
    case DW_LNE_define_file:
        add_file(state, read_string(&operands), &operands);
        break;
    case LNE_INLINED_CALL:
        state->now.call = read_uleb(&operands);
        state->now.name = read_uleb(&operands);
        break;
    case LNE_SET_FUNCTION_NAME:
        state->now.name = read_uleb(&operands);
        break;
    default:
        break;
    }
    in->overrun |= operands.overrun;
}

static void run_standard(program_reader *state, uint64_t opcode, cursor *in)
{
    machine *now = &state->now;

    switch (opcode) {
    case DW_LNS_copy:
        add_row(state, false);
        break;
    case DW_LNS_advance_pc:
        now->address += state->step * read_uleb(in);
        break;
    case DW_LNS_advance_line:
        now->line += (uint64_t)read_sleb(in);
        break;
    case DW_LNS_set_file:
        now->file = read_uleb(in);
        break;
    case DW_LNS_set_column:
        now->column = read_uleb(in);
        break;
    case DW_LNS_const_add_pc:
        now->address += state->step * ((UINT8_MAX - state->opcode_base) / state->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        now->address += read_integer(in, 2);
        break;
    default:
        for (unsigned left = state->operand_counts.bytes[state->operand_counts.at + opcode - 1];
             left > 0; left--)
            read_uleb(in);
    }
}

static bool run_program(program_reader *state, cursor in)
{
    state->now = initial;
    while (cursor_has_more(&in)) {
        const uint64_t opcode = read_integer(&in, 1);
        if (opcode == 0) {
            run_extended(state, &in);
        } else if (opcode < state->opcode_base) {
            run_standard(state, opcode, &in);
        } else {
            const uint64_t special = opcode - state->opcode_base;
            state->now.address += state->step * (special / state->line_range);
            state->now.line += (uint64_t)state->line_base + special % state->line_range;
            add_row(state, false);
        }
    }
    return !in.overrun && state->sequence == state->table->rows.count;
}

static void read_program(program_reader *state, cursor *section, const char *section_name)
{
    line_table *table = state->table;
    size_t offset_size;

    state->offset = section->at;
    cursor in = cursor_take_unit(section, &offset_size);
    if (!in.overrun && in.at == in.end)
        return; /* padding */
    const uint64_t version = read_integer(&in, 2);
    if (!in.overrun && (version < 2 || version > 4))
        refuse(state->faults, "the program at %s+0x%zx has version %u; only 2 to 4 can be read",
               section_name, state->offset, (unsigned)version);

    VECTOR_PUSH(state->memory, &table->programs, (program_files){table->paths.count, 0});
    *map_slot(state->memory, &table->program_numbers, state->offset) =
        (uint32_t)table->programs.count;
    const cursor header = cursor_take(&in, read_integer(&in, offset_size));
    if (!read_header(state, header, version) || !run_program(state, in))
        refuse(state->faults, "damaged: the program at %s+0x%zx is malformed or cut short",
               section_name, state->offset);
}

line_table line_table_read(reporter *faults, arena *memory, const char *section_name,
                           cursor section, cursor strings)
{
    line_table table = {0};
    program_reader state = {faults, memory, &table, .names = strings};

    while (state.names.end > 0 && state.names.bytes[state.names.end - 1] != 0)
        state.names.end--;
    while (cursor_has_more(&section))
        read_program(&state, &section, section_name);

    for (size_t number = table.rows.count; number > 0; number--) {
        table_row *row = &table.rows.items[number - 1];
        row->frame.caller = row->call != 0 ? &table.rows.items[row->call - 1].frame : NULL;
        if (!row->ends_sequence)
            intervals_add(memory, &table.row_numbers,
                          (interval){row->address, row[1].address, (uint32_t)number});
    }
    intervals_finish(memory, &table.row_numbers);
    return table;
}

const table_row *line_table_row(const line_table *table, uint64_t address)
{
    const uint32_t number = intervals_find(&table->row_numbers, address);

    return number != 0 ? &table->rows.items[number - 1] : NULL;
}

const char *line_table_path(const line_table *table, uint64_t program, uint64_t file)
{
    const uint32_t number = map_get(&table->program_numbers, program);
    const program_files *files = number != 0 ? &table->programs.items[number - 1] : NULL;

    return files && file - 1 < files->count ? table->paths.items[files->first + file - 1] : NULL;
}
