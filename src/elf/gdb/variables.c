#include "elf/gdb/variables.h"

#include <ptx/areas.h>

#include "dwarf/constants.h"

typedef enum abbreviation {
    BASE_TYPE = FIRST_EXTRA_ABBREVIATION,
    ARRAY_TYPE,
    ARRAY_LENGTH,
    STRUCT_TYPE,
    MEMBER,
    VARIABLE,
    PARAMETER,
    BUILTIN_UNIT
} abbreviation;

/* clang-format off */
#define TYPED DW_AT_name, DW_FORM_string, DW_AT_type, DW_FORM_ref4
static const uint8_t abbreviations[] = {
    BASE_TYPE, DW_TAG_base_type, DW_CHILDREN_no,
        DW_AT_name, DW_FORM_string, DW_AT_encoding, DW_FORM_data1, DW_AT_byte_size, DW_FORM_data1, 0, 0,
    ARRAY_TYPE, DW_TAG_array_type, DW_CHILDREN_yes, DW_AT_type, DW_FORM_ref4, 0, 0,
    ARRAY_LENGTH, DW_TAG_subrange_type, DW_CHILDREN_no, DW_AT_count, DW_FORM_udata, 0, 0,
    STRUCT_TYPE, DW_TAG_structure_type, DW_CHILDREN_yes, DW_AT_byte_size, DW_FORM_data1, 0, 0,
    MEMBER, DW_TAG_member, DW_CHILDREN_no, TYPED, DW_AT_data_member_location, DW_FORM_data1, 0, 0,
    VARIABLE, DW_TAG_variable, DW_CHILDREN_no,
        TYPED, DW_AT_external, DW_FORM_flag, DW_AT_location, DW_FORM_block1, 0, 0,
    PARAMETER, DW_TAG_formal_parameter, DW_CHILDREN_no,
        TYPED, DW_AT_external, DW_FORM_flag, DW_AT_location, DW_FORM_block1, 0, 0,
    BUILTIN_UNIT, DW_TAG_compile_unit, DW_CHILDREN_yes,
        DW_AT_name, DW_FORM_string, DW_AT_language, DW_FORM_data1, 0, 0};
/* clang-format on */

typedef enum encoding {
    BOOLEAN = 2,
    FLOAT = 4,
    SIGNED = 5,
    UNSIGNED = 7
} encoding;

typedef struct base_type {
    const char *ptx, *name;
    encoding encoding;
    uint8_t size;
} base_type;

/* The first stands for any other type. Compilers keep `int` in .b32, and addresses in .b64. gdb
 * knows the formats of 16 bits by their names. */
static const base_type base_types[] = {
    {".b8", "b8", UNSIGNED, 1},     {".u32", "unsigned int", UNSIGNED, 4},
    {".s32", "int", SIGNED, 4},     {".b32", "int", SIGNED, 4},
    {".s8", "s8", SIGNED, 1},       {".b16", "short", SIGNED, 2},
    {".s16", "short", SIGNED, 2},   {".u16", "unsigned short", UNSIGNED, 2},
    {".s64", "long", SIGNED, 8},    {".b64", "unsigned long", UNSIGNED, 8},
    {".f32", "float", FLOAT, 4},    {".u64", "unsigned long", UNSIGNED, 8},
    {".f64", "double", FLOAT, 8},   {".b128", "unsigned long", UNSIGNED, 8},
    {".f16", "_Float16", FLOAT, 2}, {".f16x2", "_Float16", FLOAT, 2},
    {".pred", "bool", BOOLEAN, 1}};

enum {
    UNSIGNED_TYPE = 1,
    INT_TYPE = 2,
    UNIT_VERSION = 3,
    ADDRESS_SIZE = 8
};

typedef struct describer {
    unit_extras extras;
    ptx_gdb_image *image;
    const builder *build;
    uint32_t types[COUNT_OF(base_types)]; /* their offsets; the unit is the section's only one */
    uint32_t *first, *next; /* symbol ids: by the number of a function, or 0; and by symbol */
} describer;

static uint32_t put_base_type(buffer *out, const base_type *type)
{
    const uint32_t offset = (uint32_t)out->length;

    put_byte(out, BASE_TYPE);
    put_string(out, type->name);
    put_byte(out, type->encoding);
    put_byte(out, type->size);
    return offset;
}

static void put_typed(buffer *out, abbreviation kind, const char *name, uint32_t type)
{
    put_byte(out, kind);
    put_string(out, name);
    put_integer(out, type, 4);
}

/* Adds an array's type if it has several scalars, or an unknown number. */
static uint32_t type_of(const describer *state, buffer *out, ptx_symbol symbol)
{
    const char *name = ptx_symbol_type(state->build->symbols, symbol);
    const uint64_t size = ptx_symbol_size(state->build->symbols, symbol);
    const uint32_t offset = (uint32_t)out->length;
    size_t index = COUNT_OF(base_types) - 1;

    while (index > 0 && (!name || strcmp(name, base_types[index].ptx) != 0))
        index--;
    if (size == base_types[index].size)
        return state->types[index];
    put_byte(out, ARRAY_TYPE);
    put_integer(out, state->types[index], 4);
    put_byte(out, ARRAY_LENGTH);
    put_uleb(out, size / base_types[index].size);
    put_byte(out, 0);
    return offset;
}

static void put_variable(const describer *state, buffer *out, ptx_symbol symbol)
{
    const ptx_symbols *symbols = state->build->symbols;
    const ptx_symbol owner = ptx_symbol_function(symbols, symbol);
    const char *name = ptx_symbol_name(symbols, symbol);
    const bool is_parameter = ptx_symbol_kind_of(symbols, symbol) == PTX_SYMBOL_PARAMETER;

    put_typed(out, is_parameter ? PARAMETER : VARIABLE, name + (*name == '%'),
              type_of(state, out, symbol));
    put_byte(out, owner.id == 0);

    const size_t length = begin_length(out, 1);

    if (ptx_symbol_space(symbols, symbol) == PTX_SPACE_REG)
        put_slot_place(state->image, out, owner, (ptx_gdb_slot){symbol, 0});
    else
        put_slot_address(state->image, out, owner, (ptx_gdb_slot){symbol, 0});
    end_length(out, length, 1);
}

/* Left out are what only passes arguments on, and all but the first of one name. */
static bool is_worth_showing(const ptx_symbols *symbols, ptx_symbol symbol)
{
    const ptx_symbol_kind kind = ptx_symbol_kind_of(symbols, symbol);
    const ptx_symbol owner = ptx_symbol_function(symbols, symbol);
    const ptx_area home = ptx_symbol_area(symbols, symbol);
    size_t uses;

    if ((kind != PTX_SYMBOL_VARIABLE && kind != PTX_SYMBOL_PARAMETER &&
         kind != PTX_SYMBOL_RESULT) ||
        (kind == PTX_SYMBOL_VARIABLE && home == PTX_AREA_CALL_PARAMETER))
        return false;
    if (kind == PTX_SYMBOL_VARIABLE &&
        ptx_symbols_find(symbols, owner, ptx_symbol_name(symbols, symbol)).id != symbol.id)
        return false;
    if (ptx_symbol_space(symbols, symbol) != PTX_SPACE_REG)
        return home != PTX_AREA_NONE && ptx_symbol_definition(symbols, symbol).id + !owner.id != 0;
    ptx_symbol_uses(symbols, symbol, &uses);
    return owner.id != 0 && uses > 0;
}

static void put_variables(const describer *state, buffer *out, size_t function_number)
{
    for (uint32_t id = state->first[function_number]; id != 0; id = state->next[id])
        put_variable(state, out, (ptx_symbol){id});
}

static void add_to_unit(void *context, buffer *out)
{
    describer *state = context;
    const builder *build = state->build;
    const uint32_t count = ptx_symbols_count(build->symbols);

    state->first = ARENA_ARRAY(build->memory, uint32_t, build->functions.count + 1);
    state->next = ARENA_ARRAY(build->memory, uint32_t, (size_t)count + 1);
    for (uint32_t id = count; id > 0; id--) {
        const uint32_t number = place_of(build, (ptx_symbol){id})->function;

        if (!is_worth_showing(build->symbols, (ptx_symbol){id}) ||
            (number == 0 && ptx_symbol_function(build->symbols, (ptx_symbol){id}).id != 0))
            continue;
        state->next[id] = state->first[number];
        state->first[number] = id;
    }
    for (size_t index = 0; index < COUNT_OF(base_types); index++)
        state->types[index] = put_base_type(out, &base_types[index]);
    put_variables(state, out, 0);
}

static void add_to_function(void *context, buffer *out, size_t index)
{
    put_variables(context, out, index + 1);
}

const unit_extras *describe_ptx_variables(arena *memory, ptx_gdb_image *image, const builder *build)
{
    describer *state = ARENA_NEW(memory, describer);

    state->extras =
        (unit_extras){abbreviations, sizeof abbreviations, add_to_unit, add_to_function, state};
    state->image = image;
    state->build = build;
    return &state->extras;
}

static void put_builtin(buffer *out, const char *name, uint32_t type, uint64_t address)
{
    put_typed(out, VARIABLE, name, type);
    put_byte(out, true);
    put_byte(out, 1 + ADDRESS_SIZE);
    put_byte(out, DW_OP_addr);
    put_integer(out, address, ADDRESS_SIZE);
}

static uint32_t put_triple_type(buffer *out)
{
    static const char *const axes[] = {"x", "y", "z"};
    const uint32_t scalar = put_base_type(out, &base_types[UNSIGNED_TYPE]);
    const uint32_t offset = (uint32_t)out->length;

    put_byte(out, STRUCT_TYPE);
    put_byte(out, COUNT_OF(axes) * sizeof(uint32_t));
    for (unsigned axis = 0; axis < COUNT_OF(axes); axis++) {
        put_typed(out, MEMBER, axes[axis], scalar);
        put_byte(out, axis * (unsigned)sizeof(uint32_t));
    }
    put_byte(out, 0);
    return offset;
}

void describe_builtins(buffer *info, buffer *table, uint64_t address)
{
    const size_t length = begin_length(info, 4);

    buffer_append(table, abbreviations, sizeof abbreviations);
    put_byte(table, 0);
    put_integer(info, UNIT_VERSION, 2);
    put_integer(info, 0, 4);
    put_byte(info, ADDRESS_SIZE);
    put_byte(info, BUILTIN_UNIT);
    put_string(info, "<built-in>");
    put_byte(info, DW_LANG_C_plus_plus);

    const uint32_t triple = put_triple_type(info);

    put_builtin(info, "threadIdx", triple, address + offsetof(ptx_gdb_builtins, thread));
    put_builtin(info, "blockIdx", triple, address + offsetof(ptx_gdb_builtins, block));
    put_builtin(info, "blockDim", triple, address + offsetof(ptx_gdb_builtins, block_size));
    put_builtin(info, "gridDim", triple, address + offsetof(ptx_gdb_builtins, grid_size));
    put_builtin(info, "warpSize", put_base_type(info, &base_types[INT_TYPE]),
                address + offsetof(ptx_gdb_builtins, warp_size));
    put_byte(info, 0);
    end_length(info, length, 4);
}
