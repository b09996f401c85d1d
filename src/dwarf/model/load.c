#include "dwarf/model/load.h"

#include <inttypes.h>

#include "dwarf/data.h"
#include "dwarf/read/lists.h"
#include "dwarf/read/operations.h"
#include "dwarf/registers.h"

/* A reference that waits until all DIEs are read. */
typedef struct pending_reference {
    dwarf_die **die;
    placed_number target;
} pending_reference;

typedef struct loader {
    dwarf_model *model;
    dwarf_data *data;
    arena *scratch;
    die_reader reader;
    dwarf_die *parent;
    VECTOR(dwarf_die *) dies; /* by id, less 1 */
    map ids;                  /* the offset of a DIE -> its id */
    map roots;                /* the offset of a unit -> the id of its root */
    VECTOR(pending_reference) pending;
    VECTOR(encoded_operation) operations;
} loader;

bool dwarf_replaces_section(const char *name)
{
    const dwarf_section section = dwarf_section_named(name);

    return (section != DEBUG_NONE && section < DEBUG_STR) || strcmp(name, ".debug_names") == 0 ||
           starts_with(name, ".debug_gnu_pub");
}

static atom load_bytes(const loader *state, cursor bytes)
{
    return bytes.at < bytes.end
               ? atom_intern(&state->model->atoms, (const char *)bytes.bytes + bytes.at,
                             bytes.end - bytes.at)
               : 0;
}

static atom load_block(const loader *state, dwarf_section section, cursor bytes)
{
    const data_reference *next = dwarf_reference_from(state->data, place_in(section, bytes.at));

    if (next && next->offset < bytes.end)
        input_fault(&state->data->input, FAULT_VALUE, place_in(section, next->offset),
                    "this name is inside a block of bytes whose meaning is not known");
    return load_bytes(state, bytes);
}

/* A place in a section that will be written anew is only a number. */
static dwarf_term load_term(const loader *state, placed_number number)
{
    const dwarf_data *data = state->data;
    const ptx_node operand = dwarf_reference_at(data, number.place);

    if (!operand.id)
        return (dwarf_term){.number = number.value};

    const reference_parts parts = dwarf_reference_parts(data, operand);
    const char *section = dwarf_section_of(data, parts.name);

    if (section && dwarf_replaces_section(section))
        return (dwarf_term){.number = number.value};
    return (dwarf_term){dwarf_intern(state->model, node_text(data->module, parts.name)),
                        dwarf_intern(state->model, node_text(data->module, parts.minus)),
                        data->symbols->bindings[parts.name.id], parts.addend};
}

static dwarf_term load_address(const loader *state, const code_address *address)
{
    dwarf_term base = load_term(state, address->base), sum = load_term(state, address->offset);

    if (!sum.name) {
        base.number += sum.number;
        return base;
    }
    if (base.name != sum.minus)
        input_fault(&state->data->input, FAULT_VALUE, address->offset.place,
                    "this must count from the base address of its unit or list");
    sum.minus = 0;
    sum.number += base.number;
    return sum;
}

static void refer_later(loader *state, dwarf_die **die, placed_number target)
{
    VECTOR_PUSH(state->scratch, &state->pending, (pending_reference){die, target});
}

/* The index of the operation that starts at an offset; their count for the end of them all. */
static uint64_t operation_at(const loader *state, placed_number target, size_t end)
{
    const encoded_operation *operations = state->operations.items;
    size_t low = 0, high = state->operations.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (operations[middle].place.offset < target.value)
            low = middle + 1;
        else
            high = middle;
    }
    if (target.value != (low < state->operations.count ? operations[low].place.offset : end))
        input_fault(&state->data->input, FAULT_VALUE, target.place, "this leads to no operation");
    return low;
}

static dwarf_term load_register(const loader *state, const encoded_operand *operand)
{
    register_spelling storage;
    const char *name = read_register_name(operand->bytes, &storage);

    return name ? (dwarf_term){.name = dwarf_intern(state->model, name)}
                : (dwarf_term){.number = operand->number.value};
}

static void load_operation(loader *state, const encoded_operation *encoded, size_t end,
                           dwarf_operation *out)
{
    const bool is_wide = state->reader.unit.format.address_size == 8;

    out->opcode = encoded->opcode == DW_OP_addrx    ? DW_OP_addr
                  : encoded->opcode == DW_OP_constx ? (is_wide ? DW_OP_const8u : DW_OP_const4u)
                  : encoded->opcode == DW_OP_call2  ? DW_OP_call4
                                                    : encoded->opcode;
    for (size_t index = 0; index < COUNT_OF(out->operands); index++) {
        const encoded_operand *operand = &encoded->operands[index];
        const operand_kind kind = dwarf_operand_kind(out, index);
        dwarf_term *term = &out->operands[index].term;

        if (kind == OPERAND_REGISTER)
            *term = load_register(state, operand);
        else if (kind == OPERAND_BLOCK || kind == OPERAND_BLOCK1)
            term->name = load_block(state, encoded->place.section, operand->bytes);
        else if (kind == OPERAND_JUMP || kind == OPERAND_NESTED)
            term->number = operation_at(state, operand->number, end);
        else if (kind == OPERAND_ADDRESS || (kind < OPERAND_DIE && operand_width(kind) >= 4))
            *term = load_term(state, operand->number);
        else if (kind < OPERAND_DIE)
            term->number = operand->number.value;
        else if (operand->number.value != 0)
            refer_later(state, &out->operands[index].die, operand->number);
    }
}

static dwarf_expression load_expression(loader *state, dwarf_section section, cursor bytes)
{
    state->operations.count = 0;
    for (encoded_operation next; operation_next(&state->reader, section, &bytes, &next);)
        VECTOR_PUSH(state->scratch, &state->operations, next);

    const size_t count = state->operations.count;
    const dwarf_expression loaded = {ARENA_ARRAY(state->model->memory, dwarf_operation, count),
                                     count};
    for (size_t index = 0; index < count; index++)
        load_operation(state, &state->operations.items[index], bytes.end,
                       &loaded.operations[index]);
    /* DIEs may share a list, of which each gets a copy. */
    input_spend(&state->data->input, count * sizeof(dwarf_operation) / 8);
    return loaded;
}

static void load_list(loader *state, const attribute *encoded, dwarf_range **end)
{
    list_reader list = list_open(&state->reader, encoded);

    for (list_entry entry; list_next(&list, &entry); end = &(*end)->next) {
        *end = ARENA_NEW(state->model->memory, dwarf_range);
        **end = (dwarf_range){load_address(state, &entry.start), load_address(state, &entry.end),
                              entry.is_default,
                              load_expression(state, list.section, entry.expression), NULL};
        input_spend(&state->data->input, sizeof(dwarf_range) / 8);
    }
}

static void load_attribute(loader *state, const attribute *encoded, dwarf_attribute *out)
{
    *out = (dwarf_attribute){(uint16_t)encoded->name, (uint16_t)encoded->form,
                             .class = encoded->class};
    switch (encoded->class) {
    case VALUE_NUMBER:
    case VALUE_ADDRESS:
        out->term = form_width(&state->reader.unit.format, encoded->form) >= 4 ||
                            encoded->class == VALUE_ADDRESS
                        ? load_term(state, encoded->number)
                        : (dwarf_term){.number = encoded->number.value};
        break;
    case VALUE_STRING:
        out->bytes = load_bytes(state, encoded->bytes);
        break;
    case VALUE_BLOCK:
        out->bytes = load_block(state, DEBUG_INFO, encoded->bytes);
        break;
    case VALUE_REFERENCE:
        if (encoded->name != DW_AT_sibling)
            refer_later(state, &out->die, encoded->number);
        break;
    case VALUE_EXPRESSION:
        out->expression = load_expression(state, DEBUG_INFO, encoded->bytes);
        break;
    case VALUE_LOCATION_LIST:
    case VALUE_RANGE_LIST:
        load_list(state, encoded, &out->ranges);
        break;
    case VALUE_FAULTY:
        break;
    }
}

/* The model has no indexes, so it needs no tables. */
static bool names_a_table(unsigned name)
{
    return name == DW_AT_addr_base || name == DW_AT_str_offsets_base ||
           name == DW_AT_rnglists_base || name == DW_AT_loclists_base;
}

static dwarf_die *load_root(loader *state)
{
    const unit_header *header = &state->reader.unit;
    dwarf_unit *unit = dwarf_add_unit(state->model, header->format);

    unit->type = header->type;
    unit->signature = header->signature;
    unit->root = dwarf_die_new(state->model, unit, state->reader.die.tag);
    *map_slot(state->scratch, &state->roots, header->offset) = unit->root->id;
    if (is_type_unit(unit->type))
        refer_later(state, &unit->described_type,
                    (placed_number){header->offset + header->type_offset,
                                    place_in(DEBUG_INFO, header->offset)});
    return unit->root;
}

static void load_die(loader *state)
{
    const die_reader *reader = &state->reader;
    dwarf_die *parent = state->parent;
    dwarf_die *die =
        parent ? dwarf_die_new(state->model, parent->unit, reader->die.tag) : load_root(state);
    dwarf_attribute **end = &die->attributes;

    if (parent)
        dwarf_adopt(parent, die);
    VECTOR_PUSH(state->scratch, &state->dies, die);
    *map_slot(state->scratch, &state->ids, reader->die.offset) = die->id;
    for (size_t index = 0; index < reader->attributes.count; index++) {
        if (names_a_table(reader->attributes.items[index].name))
            continue;
        *end = ARENA_NEW(state->model->memory, dwarf_attribute);
        load_attribute(state, &reader->attributes.items[index], *end);
        end = &(*end)->next;
    }
    if (reader->die.has_children)
        state->parent = die;
}

static dwarf_die *die_in(const loader *state, const map *ids, uint64_t offset)
{
    const uint32_t id = map_get(ids, offset);

    return id != 0 && id <= state->dies.count ? state->dies.items[id - 1] : NULL;
}

static void link_references(const loader *state)
{
    for (size_t index = 0; index < state->pending.count; index++) {
        const pending_reference *each = &state->pending.items[index];
        *each->die = die_in(state, &state->ids, each->target.value);
        if (!*each->die)
            input_fault(&state->data->input, FAULT_VALUE, each->target.place,
                        "this points to 0x%" PRIx64 ", where no DIE starts", each->target.value);
    }
}

/* These are only an index, so an entry that leads nowhere is passed over. */
static void load_public_names(const loader *state, dwarf_section section)
{
    for (cursor all = state->data->input.sections[section]; cursor_has_more(&all);) {
        size_t offset_size;
        cursor in = cursor_take_unit(&all, &offset_size);
        cursor_take(&in, 2); /* the version */
        const uint64_t unit_offset = read_integer(&in, offset_size);
        const dwarf_die *root = die_in(state, &state->roots, unit_offset);
        cursor_take(&in, offset_size); /* the unit's length */

        for (uint64_t offset; root && (offset = read_integer(&in, offset_size)) != 0;) {
            const dwarf_public_name entry = {section, dwarf_intern(state->model, read_string(&in)),
                                             die_in(state, &state->ids, unit_offset + offset)};
            if (entry.die && entry.die->unit == root->unit && !in.overrun)
                VECTOR_PUSH(state->model->memory, &root->unit->public_names, entry);
        }
    }
}

static void load_units(loader *state)
{
    state->reader = dies_open(&state->data->input);
    while (state->data->input.faults.count == 0 && dies_next(&state->reader)) {
        if (state->reader.die.tag != 0)
            load_die(state);
        else if (state->parent)
            state->parent = state->parent->parent;
    }
    link_references(state);
    load_public_names(state, DEBUG_PUBNAMES);
    load_public_names(state, DEBUG_PUBTYPES);
}

dwarf_model *dwarf_load(arena *memory, const ptx_symbols *symbols, load_failure *failure)
{
    loader state = {.model = dwarf_model_new(memory), .scratch = arena_child(memory)};

    state.data = dwarf_data_new(state.scratch, symbols);
    if (state.data)
        load_units(&state);
    if (state.data && state.data->input.faults.count > 0) {
        const dwarf_fault *fault = &state.data->input.faults.items[0];
        *failure =
            (load_failure){fault->kind == FAULT_LIMIT ? PTX_ERROR_LIMIT : PTX_ERROR_INPUT,
                           dwarf_origin_of(state.data, fault->place),
                           arena_format(memory, "%s", fault_description(state.scratch, fault))};
        state.model = NULL;
    }
    arena_free(state.scratch);
    return state.model;
}
