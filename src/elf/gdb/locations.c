#include "elf/gdb/locations.h"

#include "dwarf/read/lists.h"
#include "dwarf/read/operations.h"
#include "dwarf/registers.h"
#include "elf/gdb/results.h"
#include "elf/image/code_layout.h"
#include "elf/image/sections.h"

typedef struct described_function {
    ptx_symbol symbol;
    uint32_t offset; /* of its DIE */
} described_function;

typedef struct rewriter {
    ptx_gdb_image *image;
    const builder *build;
    dwarf_input input;
    die_reader reader;
    const supplied_section *sections[DEBUG_SECTION_COUNT];
    map named;            /* a section and an offset -> the id of the symbol that is named there */
    map function_numbers; /* an address -> the number of the function that starts there */
    VECTOR(uint32_t) owners; /* by depth: the number of the function that a DIE is in, or 0 */
    VECTOR(described_function) described;
    buffer replacement;
} rewriter;

static void open_sections(rewriter *state)
{
    for (dwarf_section kind = DEBUG_ABBREV; kind < DEBUG_SECTION_COUNT; kind++) {
        const supplied_section *found = find_supplied(state->build, dwarf_section_name(kind));

        if (!found)
            continue;

        const buffer *data = &found->output->data;

        state->sections[kind] = found;
        state->input.sections[kind] = (cursor){(const uint8_t *)data->bytes, .end = data->length};
        state->input.size += data->length;
        for (size_t index = 0; index < found->references.count; index++)
            *map_slot(state->build->memory, &state->named,
                      map_pair(kind, found->references.items[index].offset)) =
                found->references.items[index].symbol.id;
    }
}

static void replace_register(rewriter *state, const function *owner,
                             const encoded_operation *operation)
{
    /* gdb shows a value that it cannot trace back to a caller as optimized out. */
    static const uint8_t unknown[] = {DW_OP_entry_value, 1, DW_OP_reg0};
    register_spelling storage;
    const char *name = read_register_name(operation->operands[0].bytes, &storage);

    if (!name)
        return;

    const ptx_gdb_slot slot = {ptx_symbols_find(state->build->symbols, owner->symbol, name),
                               operation->operands[1].number.value};

    if (slot.symbol.id == 0)
        buffer_append(&state->replacement, unknown, sizeof unknown);
    else if (operation->opcode == DW_OP_regx)
        put_slot_place(state->image, &state->replacement, owner->symbol, slot);
    else
        put_slot_address(state->image, &state->replacement, owner->symbol, slot);
}

/* Where the image has only an offset, the address depends on the call or the kernel. */
static void replace_address(rewriter *state, const function *owner,
                            const encoded_operation *operation)
{
    const builder *build = state->build;
    const byte_place where = operation->place;
    const ptx_symbol symbol = {map_get(&state->named, map_pair(where.section, where.offset + 1))};
    const ptx_space space = ptx_symbol_space(build->symbols, symbol);
    ptx_gdb_slot slot = {symbol,
                         operation->operands[0].number.value - place_of(build, symbol)->offset};

    if (owner && operation->opcode == DW_OP_fbreg)
        slot.offset += owner->frame_size;
    if (space == PTX_SPACE_SHARED || (space == PTX_SPACE_CONST && where.section != DEBUG_INFO))
        put_slot_address(state->image, &state->replacement, (ptx_symbol){0}, slot);
    else if (owner && (space == PTX_SPACE_LOCAL || space == PTX_SPACE_PARAM))
        put_slot_address(state->image, &state->replacement, owner->symbol, slot);
}

static void rewrite_expression(rewriter *state, const function *owner, dwarf_section kind,
                               cursor in)
{
    for (encoded_operation next; operation_next(&state->reader, kind, &in, &next);) {
        state->replacement.length = 0;
        if (owner && (next.opcode == DW_OP_regx || next.opcode == DW_OP_bregx))
            replace_register(state, owner, &next);
        else if (next.opcode == DW_OP_addr || next.opcode == DW_OP_fbreg)
            replace_address(state, owner, &next);
        if (state->replacement.length == 0)
            continue;
        /* The assembler has padded a local variable's place. */
        while (next.opcode == DW_OP_fbreg && in.at < in.end && in.bytes[in.at] == DW_OP_nop)
            in.at++;

        char *bytes = state->sections[kind]->output->data.bytes + next.place.offset;
        const size_t room = in.at - next.place.offset;

        if (state->replacement.length <= room)
            memcpy(memset(bytes, DW_OP_nop, room), state->replacement.bytes,
                   state->replacement.length);
    }
}

/* The function that the current DIE is or lies in; NULL if it has none with code. */
static const function *enter_die(rewriter *state)
{
    const die_head *die = &state->reader.die;
    uint32_t number = die->depth > 0 ? state->owners.items[die->depth - 1] : 0;

    if (die->tag == DW_TAG_subprogram) {
        list_reader code = list_open_code(&state->reader);
        list_entry first;

        number = list_next(&code, &first)
                     ? map_get(&state->function_numbers, address_value(&first.start))
                     : 0;
        if (number != 0)
            VECTOR_PUSH(state->build->memory, &state->described,
                        (described_function){state->build->functions.items[number - 1].symbol,
                                             die->offset});
    }
    state->owners.count = die->depth;
    VECTOR_PUSH(state->build->memory, &state->owners, number);
    return number != 0 ? &state->build->functions.items[number - 1] : NULL;
}

static void rewrite_die(rewriter *state)
{
    const function *owner = enter_die(state);

    for (size_t index = 0; index < state->reader.attributes.count; index++) {
        const attribute *each = &state->reader.attributes.items[index];

        if (each->class == VALUE_EXPRESSION)
            rewrite_expression(state, owner, DEBUG_INFO, each->bytes);
        if (each->class != VALUE_LOCATION_LIST)
            continue;

        list_reader list = list_open(&state->reader, each);

        for (list_entry entry; list_next(&list, &entry);)
            rewrite_expression(state, owner, list.section, entry.expression);
    }
}

void rewrite_locations(ptx_gdb_image *image, const builder *build, const uint64_t *addresses)
{
    rewriter state = {.image = image,
                      .build = build,
                      .input.memory = build->memory,
                      .replacement.memory = build->memory};
    type_index types = {0};

    open_sections(&state);
    for (uint32_t index = 0; index < build->functions.count; index++) {
        const function *each = &build->functions.items[index];
        const uint64_t start = addresses[each->elf_symbol];

        /* The label that starts it may stand after the first instructions. */
        for (uint32_t offset = 0; offset < each->size; offset += SLOT_SIZE)
            *map_slot(build->memory, &state.function_numbers, start + offset) = index + 1;
    }
    state.reader = dies_open(&state.input);
    while (dies_next(&state.reader)) {
        if (state.reader.die.tag == 0)
            continue;
        index_die(build->memory, &types, &state.reader);
        rewrite_die(&state);
    }
    for (size_t index = 0; index < state.described.count; index++)
        gdb_function_of(image, state.described.items[index].symbol)->integer_halves =
            integer_halves_of(&types, state.described.items[index].offset);
}
