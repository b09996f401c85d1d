#include "dwarf/read/line_table.h"

#include "dwarf/cuda.h"
#include "dwarf/read/forms.h"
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
    dwarf_input *input;
    arena *memory;
    line_table *table;
    cursor names; /* .debug_str, up to its last NUL */
    uint64_t path_bytes;
    /* Of the current program: */
    size_t offset;
    unit_format format;
    VECTOR(const char *) directories;
    uint64_t step, line_range, opcode_base, name_base;
    int64_t line_base;
    cursor operand_counts;
    machine now;
    size_t sequence; /* the index of the current sequence's first row */
} program_reader;

static const machine initial = {.file = 1, .line = 1};

/* `directory` is an index in `directories`; any other value means none. */
static void add_path(program_reader *state, uint64_t directory, const char *path)
{
    path = file_name_from_table(
        state->memory,
        directory < state->directories.count ? state->directories.items[directory] : "", path);
    state->path_bytes += strlen(path);
    if (state->path_bytes > (uint64_t)MAX_PATH_MIB << 20)
        input_fault(state->input, FAULT_LIMIT, place_in(DEBUG_NONE, 0),
                    "the paths of the source files take over %d MiB", MAX_PATH_MIB);
    VECTOR_PUSH(state->memory, &state->table->paths, path);
    VECTOR_LAST(&state->table->programs).count++;
}

static void add_file(program_reader *state, const char *path, cursor *in)
{
    const uint64_t directory = read_uleb(in);

    read_uleb(in); /* the timestamp */
    read_uleb(in); /* the size */
    add_path(state, directory - 1, path);
    in->overrun |= state->input->faults.count > 0;
}

/* One directory or file of DWARF 5, whose fields `layout` describes. Returns its name. */
static const char *read_described_entry(program_reader *state, cursor layout, cursor *in,
                                        uint64_t *directory)
{
    const cursor *sections = state->input->sections;
    cursor name = {.overrun = true};

    while (cursor_has_more(&layout)) {
        const uint64_t content = read_uleb(&layout), form = read_uleb(&layout);
        if (!known_form_name(form) || form == DW_FORM_indirect)
            return NULL;
        const form_value value = read_form(&state->format, (unsigned)form, in);
        if (content == DW_LNCT_directory_index)
            *directory = value.number;
        else if (content == DW_LNCT_path && form == DW_FORM_string)
            name = value.bytes;
        else if (content == DW_LNCT_path && (form == DW_FORM_strp || form == DW_FORM_line_strp))
            name = string_at(sections[form == DW_FORM_strp ? DEBUG_STR : DEBUG_LINE_STR],
                             value.number);
        input_spend(state->input, 1 + name.end - name.at);
    }
    return name.overrun || in->overrun ? NULL : (const char *)name.bytes + name.at;
}

static bool read_described_entries(program_reader *state, cursor *in, bool are_files)
{
    const uint64_t field_count = read_integer(in, 1);
    cursor layout = *in;

    for (uint64_t left = 2 * field_count; left > 0; left--)
        read_uleb(in);
    layout.end = in->at;
    for (uint64_t left = read_uleb(in); left > 0; left--) {
        uint64_t directory = UINT64_MAX;
        const char *name = read_described_entry(state, layout, in, &directory);
        if (!name || state->input->faults.count > 0)
            return false;
        if (are_files)
            add_path(state, directory, name);
        else
            VECTOR_PUSH(state->input->memory, &state->directories, name);
    }
    return true;
}

static bool read_files(program_reader *state, cursor *in)
{
    state->directories.count = 0;
    if (state->format.version >= 5)
        return read_described_entries(state, in, false) && read_described_entries(state, in, true);
    for (const char *directory; *(directory = read_string(in));)
        VECTOR_PUSH(state->input->memory, &state->directories, directory);
    for (const char *path; *(path = read_string(in));)
        add_file(state, path, in);
    return true;
}

static bool read_header(program_reader *state, cursor in)
{
    state->step = read_integer(&in, 1);
    /* The operations in an instruction, and `is_stmt`. */
    cursor_take(&in, state->format.version >= 4 ? 2 : 1);
    state->line_base = (int64_t)(read_integer(&in, 1) ^ 0x80) - 0x80;
    state->line_range = read_integer(&in, 1);
    state->opcode_base = read_integer(&in, 1);
    state->operand_counts = cursor_take(&in, state->opcode_base - 1);
    if (!read_files(state, &in))
        return false;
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

static bool read_program(program_reader *state, cursor *section, const char *section_name)
{
    const byte_place nowhere = {DEBUG_NONE, 0};
    line_table *table = state->table;
    unit_format *format = &state->format;

    state->offset = section->at;
    cursor in = cursor_take_unit(section, &format->offset_size);
    if (!in.overrun && in.at == in.end)
        return true; /* padding */
    format->version = (unsigned)read_integer(&in, 2);
    if (!in.overrun && (format->version < 2 || format->version > 5))
        return input_fault(state->input, FAULT_STRUCTURE, nowhere,
                           "the program at %s+0x%zx has version %u; only 2 to 5 can be read",
                           section_name, state->offset, format->version);
    /* The sizes of an address and a segment. DW_LNE_set_address has its own length. */
    cursor_take(&in, format->version >= 5 ? 2 : 0);

    VECTOR_PUSH(state->memory, &table->programs,
                (program_files){table->paths.count, 0, format->version < 5});
    *map_slot(state->memory, &table->program_numbers, state->offset) =
        (uint32_t)table->programs.count;
    const cursor header = cursor_take(&in, read_integer(&in, format->offset_size));
    return (read_header(state, header) && run_program(state, in)) ||
           input_fault(state->input, FAULT_STRUCTURE, nowhere,
                       "damaged: the program at %s+0x%zx is malformed or cut short", section_name,
                       state->offset);
}

line_table line_table_read(dwarf_input *input, arena *memory, const char *section_name,
                           cursor section)
{
    line_table table = {0};
    program_reader state = {input, memory, &table, .names = input->sections[DEBUG_STR],
                            .format.address_size = sizeof(uint64_t)};

    while (state.names.end > 0 && state.names.bytes[state.names.end - 1] != 0)
        state.names.end--;
    while (cursor_has_more(&section)) {
        if (!read_program(&state, &section, section_name))
            return (line_table){0};
    }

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

    if (!files || file - files->first_number >= files->count)
        return NULL;
    return table->paths.items[files->first + file - files->first_number];
}
