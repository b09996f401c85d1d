#include "elf/image/registers.h"

#include "dwarf/cuda.h"
#include "elf/image/named_registers.h"
#include "elf/limit.h"

enum {
    PIECE_SIZE = 4,
    FRAME_ALIGNMENT = 8,
    REGISTER_LIMIT = 255,
    PREDICATE_LIMIT = 7
};

typedef enum type_code {
    TYPE_B32 = 2,
    TYPE_PREDICATE = 16,
    TYPE_VECTOR_OF_2 = 0x40,
    TYPE_VECTOR_OF_4 = 0x80
} type_code;

/* What the registers of one declaration have in common. */
typedef struct register_shape {
    uint32_t pieces;
    uint8_t type;
    bool is_known;
} register_shape;

typedef struct ptx_register {
    const char *name;
    uint32_t name_size; /* with the NUL */
    register_shape shape;
} ptx_register;

typedef struct mapper {
    const builder *build;
    arena *memory;
    buffer *places, *types;
    const described_part *const *described; /* by the index of a function */
    register_shape *shapes;                 /* by the number of a place */
    map type_codes; /* the address of a type's name -> one more than its code */
    /* Of the current function: */
    function *owner;
    name_marks names;
    VECTOR(ptx_register) registers;
    uint32_t entry_count, next_register, next_predicate;
    uint64_t next_slot, slot_limit;
} mapper;

static unsigned type_code_of(mapper *state, ptx_symbol variable)
{
    static const char *const types[] = {".b8",  ".b16",   ".b32", ".b64", ".u8",  ".u16",
                                        ".u32", ".u64",   ".s8",  ".s16", ".s32", ".s64",
                                        ".f16", ".f16x2", ".f32", ".f64", ".pred"};
    const char *type = ptx_symbol_type(state->build->symbols, variable);
    const unsigned length = ptx_symbol_vector_length(state->build->symbols, variable);
    uint32_t *known = map_slot(state->memory, &state->type_codes, (uintptr_t)type);

    if (*known == 0) {
        *known = TYPE_B32 + 1;
        for (unsigned code = 0; type && code < COUNT_OF(types); code++) {
            if (strcmp(type, types[code]) == 0)
                *known = code + 1;
        }
    }
    return (*known - 1) | (length == 2 ? TYPE_VECTOR_OF_2 : length == 4 ? TYPE_VECTOR_OF_4 : 0);
}

static register_shape shape_of(mapper *state, ptx_symbol variable)
{
    register_shape *shape = &state->shapes[state->build->symbol_rows[variable.id].place];

    if (!shape->is_known) {
        const uint64_t size = ptx_symbol_size(state->build->symbols, variable);
        const uint64_t pieces = size / PIECE_SIZE + (size % PIECE_SIZE != 0);
        *shape = (register_shape){pieces < UINT32_MAX ? (uint32_t)pieces : UINT32_MAX,
                                  (uint8_t)type_code_of(state, variable), true};
    }
    return *shape;
}

/* `name_size` counts the NUL. */
static void put_entry(mapper *state, const register_piece *entry, size_t name_size, unsigned type)
{
    char *const start = buffer_extend(state->places, 4 + name_size + 12);
    char *const after_name = start + 4 + name_size;

    store_integer(start, entry->piece, 4);
    memcpy(start + 4, entry->name, name_size);
    store_integer(after_name, entry->location, 4);
    store_integer(after_name + 4, entry->start, 4);
    store_integer(after_name + 8, entry->end, 4);
    put_byte(state->types, type);
    state->entry_count++;
}

static void map_given_registers(mapper *state)
{
    const function *owner = state->owner;

    for (size_t index = 0; index < owner->given->registers.count; index++) {
        const register_piece *entry = &owner->given->registers.items[index];
        if (entry->end > owner->given->code_size)
            report(state->build->faults, PTX_ERROR, owner->node,
                   "the layout places %s up to offset %u, but gives '%s' %u bytes of code",
                   entry->name, entry->end, owner->name, owner->given->code_size);
        put_entry(state, entry, strlen(entry->name) + 1,
                  type_code_of(
                      state, ptx_symbols_find(state->build->symbols, owner->symbol, entry->name)));
    }
}

typedef enum room {
    ROOM_NONE,
    ROOM_PREDICATE,
    ROOM_REGISTERS,
    ROOM_FRAME
} room;

static room room_for(const mapper *state, register_shape shape)
{
    if (shape.type == TYPE_PREDICATE && shape.pieces == 1 &&
        state->next_predicate < PREDICATE_LIMIT)
        return ROOM_PREDICATE;
    if (!state->build->options->keeps_registers_in_frames &&
        shape.pieces <= REGISTER_LIMIT - state->next_register)
        return ROOM_REGISTERS;
    return state->next_slot < state->slot_limit &&
                   shape.pieces <= (state->slot_limit - state->next_slot) / PIECE_SIZE
               ? ROOM_FRAME
               : ROOM_NONE;
}

/* Leaves out a register for which there is no more room. */
static void map_register(mapper *state, const ptx_register *variable)
{
    const register_shape shape = variable->shape;
    const room found = room_for(state, shape);
    register_piece entry = {variable->name, .end = state->owner->size};

    if (found == ROOM_NONE)
        return;
    if (found == ROOM_PREDICATE) {
        entry.location = machine_register(CLASS_PREDICATE, state->next_predicate++);
    } else if (found == ROOM_REGISTERS) {
        entry.location = machine_register(CLASS_REGISTER, state->next_register);
        state->next_register += shape.pieces;
    } else {
        entry.location = frame_slot((uint32_t)state->next_slot);
        state->next_slot += (uint64_t)shape.pieces * PIECE_SIZE;
    }
    for (; entry.piece < shape.pieces; entry.piece++) {
        put_entry(state, &entry, variable->name_size, shape.type);
        entry.location += found == ROOM_FRAME ? PIECE_SIZE : 1;
    }
}

/* In a loop of its own, so that the processor can wait for many names at once. */
static void list_registers(mapper *state)
{
    const builder *build = state->build;

    state->registers.count = 0;
    for (ptx_symbol symbol = state->owner->first_register; symbol.id != 0;
         symbol = build->symbol_rows[symbol.id].next_register) {
        const char *name = ptx_symbol_name(build->symbols, symbol);
        const ptx_register variable = {name, (uint32_t)strlen(name) + 1, shape_of(state, symbol)};

        VECTOR_PUSH(state->memory, &state->registers, variable);
    }
}

/* The map goes by name, so registers of one name in several blocks share a place. */
ALL_INLINED static void map_registers(mapper *state)
{
    size_t ordinary_count = 0;

    list_registers(state);
    mark_named_registers(&state->names, state->memory,
                         state->described[state->owner - state->build->functions.items]);

    ptx_register *const registers = state->registers.items;

    for (size_t index = 0; index < state->registers.count; index++) {
        const ptx_register *each = &registers[index];
        const name_standing standing =
            take_register_name(&state->names, state->memory, each->name, each->name_size - 1);

        if (standing == NAME_ASKED_FOR)
            map_register(state, each);
        else if (standing == NAME_ORDINARY)
            registers[ordinary_count++] = *each;
    }
    for (size_t index = 0; index < ordinary_count; index++)
        map_register(state, &registers[index]);
}

/* Registers that overflow the machine's lie in the frame, after the local variables. */
static void map_function(mapper *state, function *owner)
{
    const function_layout *given = owner->given;

    state->owner = owner;
    state->entry_count = 0;
    state->next_predicate = state->build->options->keeps_registers_in_frames ? PREDICATE_LIMIT : 0;
    state->next_register = FIRST_REGISTER;
    state->next_slot = align_up(owner->locals.end, FRAME_ALIGNMENT);
    state->slot_limit = given->has_frame && given->frame_size <= MAX_FRAME_OFFSET
                            ? given->frame_size
                            : MAX_FRAME_OFFSET + 1;
    map_given_registers(state);
    if (!given->code)
        map_registers(state);
    owner->register_limit = state->next_register;
    owner->frame_size =
        given->has_frame ? given->frame_size : align_up(state->next_slot, FRAME_ALIGNMENT);
    if (owner->frame_size < owner->locals.end)
        report(state->build->faults, PTX_ERROR, owner->node,
               "the layout gives '%s' a frame that is too small for its variables", owner->name);
}

/* Returns where the count of entries goes. */
static size_t begin_function(buffer *out, const function *owner)
{
    put_string(out, owner->name);
    return begin_length(out, 4);
}

void add_register_maps(builder *build)
{
    arena *scratch = arena_child(build->memory);
    section *places =
        object_add_section(&build->output, ".nv_debug_info_reg_sass", SHT_PROGBITS, 0);
    mapper state = {.build = build,
                    .memory = scratch,
                    .described = find_described_parts(build, scratch),
                    .shapes = ARENA_ARRAY(scratch, register_shape, build->places.count),
                    .places = &places->data};

    state.types =
        &object_add_section(&build->output, ".nv_debug_info_reg_type", SHT_PROGBITS, 0)->data;
    for (size_t index = 0; index < build->functions.count; index++) {
        function *each = &build->functions.items[index];
        const size_t place_count = begin_function(state.places, each);
        const size_t type_count = begin_function(state.types, each);
        map_function(&state, each);
        store_integer(state.places->bytes + place_count, state.entry_count, 4);
        store_integer(state.types->bytes + type_count, state.entry_count, 4);
        require_image_size(build->faults, each->node, section_size(places));
        section_settle(places);
    }
    arena_free(scratch);
}
