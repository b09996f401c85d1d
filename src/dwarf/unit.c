#include "dwarf/unit.h"

#include <dwarf.h>

#include "dwarf/cubin.h"

enum {
    VERSION = 3, /* cuobjdump does not know the forms of version 4 */
    ADDRESS_SIZE = 8,
    /* Deeper calls get no DIE. Each run of code repeats its chain, so this keeps the size linear.
     */
    MAX_INLINING = 64
};

/* After the code of each DIE that may have children comes that of its twin without any. */
typedef enum abbreviation {
    END_OF_CHILDREN = 0,
    UNIT = 1,
    FUNCTION = 2,
    MANGLED_FUNCTION = 4,
    INLINED_CALL = 6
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
        DW_AT_call_line, DW_FORM_udata, DW_AT_call_column, DW_FORM_udata),
    0};
/* clang-format on */

/* A DIE whose code has an end that is not yet known. */
typedef struct open_die {
    size_t start, children;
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
    section *info;
    const function *owner;
    const line_row *rows; /* the owner's */
    row_depth *depths;    /* by row */
    open_call calls[MAX_INLINING];
    size_t depth;
} unit_writer;

/* Ends the attributes of the DIE at `start`, with the offset at which its code starts. */
static open_die begin_code(const unit_writer *state, size_t start, uint32_t offset)
{
    section_put_address(state->info, ADDRESS_SIZE, state->owner->elf_symbol, offset);
    put_integer(&state->info->data, 0, ADDRESS_SIZE);
    return (open_die){start, state->info->data.length};
}

static void end_code(const unit_writer *state, open_die die, uint32_t offset)
{
    buffer *out = &state->info->data;

    section_relocate(state->info, die.children - ADDRESS_SIZE, R_CUDA_64, state->owner->elf_symbol,
                     offset);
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
    const line_row *call = &state->rows[inlined->call - 1];
    buffer *out = &state->info->data;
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
    const line_row *row = &state->rows[state->depths[index].shown];
    size_t depth = state->depths[index].depth, count = 0;

    for (; depth > 0; depth--, row = &state->rows[row->call - 1]) {
        if (depth <= state->depth && state->calls[depth - 1].call == row->call &&
            state->calls[depth - 1].name == row->name)
            break;
        chain[count++] = row;
    }
    close_calls(state, depth, state->rows[index].offset);
    while (count > 0)
        begin_call(state, chain[--count], state->rows[index].offset);
}

static void put_inlined_calls(unit_writer *state)
{
    const uint32_t count = state->owner->rows.count;

    for (uint32_t index = 0; index < count; index++) {
        const uint32_t call = state->rows[index].call;
        const row_depth own = {index, call != 0 ? state->depths[call - 1].depth + 1 : 0};
        state->depths[index] = own.depth > MAX_INLINING ? state->depths[call - 1] : own;
        if (index + 1 == count || state->rows[index + 1].offset > state->rows[index].offset)
            enter_row(state, index);
    }
    close_calls(state, 0, state->owner->size);
}

static void put_function(unit_writer *state, const builder *build, const function *owner)
{
    buffer *out = &state->info->data;
    const size_t start = out->length;

    state->owner = owner;
    state->rows = &build->rows.items[owner->rows.first];
    put_byte(out, starts_with(owner->name, "_Z") ? MANGLED_FUNCTION : FUNCTION);
    put_string(out, owner->name);
    put_byte(out, ptx_symbol_linkage(build->symbols, owner->symbol) != PTX_LINKAGE_NONE);

    const open_die die = begin_code(state, start, 0);
    put_inlined_calls(state);
    end_code(state, die, owner->size);
    require_image_size(build->faults, owner->node, out->length);
}

/* Returns the offset of the list. */
static size_t add_ranges(builder *build)
{
    section *ranges = debug_section(build, ".debug_ranges");
    const size_t start = ranges->data.length;

    for (size_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        section_put_address(ranges, ADDRESS_SIZE, each->elf_symbol, 0);
        section_put_address(ranges, ADDRESS_SIZE, each->elf_symbol, each->size);
    }
    buffer_repeat(&ranges->data, 0, 2 * ADDRESS_SIZE);
    return start;
}

void add_compile_unit(builder *build, const char *name, size_t lines)
{
    unit_writer state = {
        .info = debug_section(build, ".debug_info"),
        .depths = arena_resize(build->memory, NULL, build->rows.count, sizeof(row_depth))};
    buffer *out = &state.info->data;
    buffer *table = &debug_section(build, ".debug_abbrev")->data;
    const size_t length = begin_length(out, 4);

    put_integer(out, VERSION, 2);
    put_integer(out, table->length, 4);
    put_byte(out, ADDRESS_SIZE);
    buffer_append(table, abbreviations, sizeof abbreviations);

    put_byte(out, UNIT);
    put_string(out, "libptx-elf " PTX_LIBRARY_VERSION);
    put_byte(out, DW_LANG_C_plus_plus);
    put_string(out, name);
    put_integer(out, lines, 4);
    put_integer(out, 0, ADDRESS_SIZE);
    put_integer(out, add_ranges(build), 4);
    for (size_t index = 0; index < build->functions.count; index++)
        put_function(&state, build, &build->functions.items[index]);
    put_byte(out, END_OF_CHILDREN);
    end_length(out, length, 4);
}
