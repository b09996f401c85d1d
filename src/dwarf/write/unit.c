#include "dwarf/write/unit.h"

#include "dwarf/constants.h"
#include "support/vector.h"

enum {
    VERSION = 3, /* cuobjdump does not know the forms of version 4 */
    ADDRESS_SIZE = 8,
    /* Deeper calls get no DIE. Each run of inlined code has a DIE for every call around it, so
     * without a bound the size could be quadratic. */
    MAX_INLINING = 64
};

/* Each DIE with code has two abbreviations: the one named here has children, and the next number
 * has none. A DIE starts as the first, and end_code() changes it if no child came. */
typedef enum abbreviation {
    END_OF_CHILDREN = 0,
    UNIT = 1,
    FUNCTION = 2,
    MANGLED_FUNCTION = 4,
    INLINED_CALL = 6,
    SCOPE = 8,
    INLINED_FUNCTION = 9
} abbreviation;

/* clang-format off */
#define LINKAGE_NAME (DW_AT_MIPS_linkage_name & 0x7f) | 0x80, DW_AT_MIPS_linkage_name >> 7
#define WITH_CODE(code, tag, ...)                                                                  \
    code, tag, DW_CHILDREN_yes, __VA_ARGS__,                                                       \
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr, 0, 0,                             \
    (code) + 1, tag, DW_CHILDREN_no, __VA_ARGS__,                                                  \
        DW_AT_low_pc, DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr, 0, 0

static const uint8_t abbreviations[] = {
    UNIT, DW_TAG_compile_unit, DW_CHILDREN_yes,
        DW_AT_producer, DW_FORM_string, DW_AT_language, DW_FORM_data1, DW_AT_name, DW_FORM_string,
        DW_AT_stmt_list, DW_FORM_data4, DW_AT_low_pc, DW_FORM_addr, DW_AT_ranges, DW_FORM_data4, 0, 0,
    WITH_CODE(FUNCTION, DW_TAG_subprogram,
        DW_AT_name, DW_FORM_string, DW_AT_external, DW_FORM_flag),
    WITH_CODE(MANGLED_FUNCTION, DW_TAG_subprogram,
        LINKAGE_NAME, DW_FORM_string, DW_AT_external, DW_FORM_flag),
    WITH_CODE(INLINED_CALL, DW_TAG_inlined_subroutine,
        DW_AT_name, DW_FORM_strp, LINKAGE_NAME, DW_FORM_strp, DW_AT_call_file, DW_FORM_udata,
        DW_AT_call_line, DW_FORM_udata, DW_AT_call_column, DW_FORM_udata)};

static const uint8_t inlined_function_abbreviations[] = {
    SCOPE, DW_TAG_namespace, DW_CHILDREN_yes,
        DW_AT_name, DW_FORM_string, 0, 0,
    INLINED_FUNCTION, DW_TAG_subprogram, DW_CHILDREN_no,
        DW_AT_name, DW_FORM_string, LINKAGE_NAME, DW_FORM_strp, DW_AT_inline, DW_FORM_data1, 0, 0};
/* clang-format on */

/* A DIE whose code has an end that is not yet known. */
typedef struct open_die {
    size_t start, children; /* offsets in .debug_info */
} open_die;

typedef struct open_call {
    uint32_t call, name;
    open_die die;
} open_call;

typedef struct row_depth {
    uint32_t shown; /* the row itself or, if that lies too deep, its caller at the greatest depth */
    uint32_t depth;
} row_depth;

typedef struct unit_writer {
    arena *memory;
    const dwarf_output *info;
    /* Of the current function: */
    const line_sequence *code;
    VECTOR(row_depth) depths;      /* by row */
    open_call calls[MAX_INLINING]; /* those around the current row, outermost first */
    size_t depth;
} unit_writer;

/* Ends the attributes of the DIE at `start`, with the offset at which its code starts. */
static open_die begin_code(const unit_writer *state, size_t start, uint32_t offset)
{
    put_address(state->info, ADDRESS_SIZE, state->code->symbol, offset);
    put_integer(state->info->bytes, 0, ADDRESS_SIZE);
    return (open_die){start, state->info->bytes->length};
}

static void end_code(const unit_writer *state, open_die die, uint32_t offset)
{
    buffer *out = state->info->bytes;

    state->info->store_address(state->info->owner, die.children - ADDRESS_SIZE, ADDRESS_SIZE,
                               state->code->symbol, offset);
    if (out->length == die.children)
        out->bytes[die.start]++;
    else
        put_byte(out, END_OF_CHILDREN);
}

static void close_calls(unit_writer *state, size_t depth, uint32_t offset)
{
    while (state->depth > depth)
        end_code(state, state->calls[--state->depth].die, offset);
}

static void begin_call(unit_writer *state, const line_row *inlined, uint32_t offset)
{
    const line_row *call = &state->code->rows[inlined->call - 1];
    buffer *out = state->info->bytes;
    const size_t start = out->length;

    put_byte(out, INLINED_CALL);
    put_integer(out, inlined->name, 4);
    put_integer(out, inlined->name, 4);
    put_uleb(out, call->file);
    put_uleb(out, call->line);
    put_uleb(out, call->column);
    state->calls[state->depth++] =
        (open_call){inlined->call, inlined->name, begin_code(state, start, offset)};
}

/* Closes and opens DIEs so that the open ones are the calls that a row lies in. */
static void enter_row(unit_writer *state, uint32_t index)
{
    const line_row *chain[MAX_INLINING];
    const line_row *row = &state->code->rows[state->depths.items[index].shown];
    size_t depth = state->depths.items[index].depth, count = 0;

    for (; depth > 0; depth--, row = &state->code->rows[row->call - 1]) {
        if (depth <= state->depth && state->calls[depth - 1].call == row->call &&
            state->calls[depth - 1].name == row->name)
            break;
        chain[count++] = row;
    }
    close_calls(state, depth, state->code->rows[index].offset);
    while (count > 0)
        begin_call(state, chain[--count], state->code->rows[index].offset);
}

static void put_inlined_calls(unit_writer *state)
{
    const uint32_t count = state->code->row_count;

    VECTOR_RESERVE(state->memory, &state->depths, count);
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t call = state->code->rows[index].call;
        const row_depth own = {index, call != 0 ? state->depths.items[call - 1].depth + 1 : 0};
        state->depths.items[index] = own.depth > MAX_INLINING ? state->depths.items[call - 1] : own;
        if (index + 1 == count ||
            state->code->rows[index + 1].offset > state->code->rows[index].offset)
            enter_row(state, index);
    }
    close_calls(state, 0, state->code->size);
}

static void put_function(unit_writer *state, const compile_unit *unit, size_t index)
{
    const unit_function *function = &unit->functions[index];
    buffer *out = state->info->bytes;
    const size_t start = out->length;

    state->code = &function->code;
    put_byte(out, starts_with(function->name, "_Z") ? MANGLED_FUNCTION : FUNCTION);
    put_string(out, function->name);
    put_byte(out, function->is_external);

    const open_die die = begin_code(state, start, 0);
    if (unit->extras)
        unit->extras->add_to_function(unit->extras->context, out, index);
    put_inlined_calls(state);
    end_code(state, die, function->code.size);
}

/* gdb indexes no DIE inside a function, so without this one it could not find the calls by name. A
 * mangled name does not tell a class from a namespace, and gdb's search does not mind. */
static void put_inlined_function(buffer *out, const inlined_function *function)
{
    for (size_t index = 0; index < function->name_count; index++) {
        put_byte(out, index + 1 < function->name_count ? SCOPE : INLINED_FUNCTION);
        put_string(out, function->names[index]);
    }
    put_integer(out, function->linkage_name, 4);
    put_byte(out, DW_INL_inlined);
    buffer_repeat(out, END_OF_CHILDREN, function->name_count - 1);
}

/* Returns the offset of the list. */
static size_t put_ranges(const compile_unit *unit)
{
    const size_t start = unit->ranges.bytes->length;

    for (size_t index = 0; index < unit->function_count; index++) {
        const line_sequence *code = &unit->functions[index].code;
        put_address(&unit->ranges, ADDRESS_SIZE, code->symbol, 0);
        put_address(&unit->ranges, ADDRESS_SIZE, code->symbol, code->size);
    }
    buffer_repeat(unit->ranges.bytes, 0, 2 * ADDRESS_SIZE);
    return start;
}

void put_compile_unit(arena *memory, const compile_unit *unit)
{
    unit_writer state = {.memory = memory, .info = &unit->info};
    buffer *out = unit->info.bytes;
    const size_t length = begin_length(out, 4);

    put_integer(out, VERSION, 2);
    put_integer(out, unit->abbreviations->length, 4);
    put_byte(out, ADDRESS_SIZE);
    buffer_append(unit->abbreviations, abbreviations, sizeof abbreviations);
    if (unit->inlined_count > 0)
        buffer_append(unit->abbreviations, inlined_function_abbreviations,
                      sizeof inlined_function_abbreviations);
    if (unit->extras)
        buffer_append(unit->abbreviations, unit->extras->abbreviations,
                      unit->extras->abbreviations_size);
    put_byte(unit->abbreviations, 0);

    put_byte(out, UNIT);
    put_string(out, unit->producer);
    put_byte(out, DW_LANG_C_plus_plus);
    put_string(out, unit->name);
    put_integer(out, unit->lines, 4);
    put_integer(out, 0, ADDRESS_SIZE);
    put_integer(out, put_ranges(unit), 4);
    if (unit->extras)
        unit->extras->add_to_unit(unit->extras->context, out);
    for (size_t index = 0; index < unit->inlined_count; index++)
        put_inlined_function(out, &unit->inlined[index]);
    for (size_t index = 0; index < unit->function_count; index++) {
        put_function(&state, unit, index);
        unit->on_progress(unit->context, index, out->length);
    }
    put_byte(out, END_OF_CHILDREN);
    end_length(out, length, 4);
}
