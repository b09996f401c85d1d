#include "dwarf/write/locations.h"

#include "dwarf/registers.h"

static void put_block(const encoder *state, buffer *out, atom block)
{
    buffer_append(out, dwarf_text(state->model, block), atom_length(&state->model->atoms, block));
}

static void put_die_operand(encoder *state, section_text *out, operand_kind kind,
                            const dwarf_die *die)
{
    if (kind == OPERAND_DIE)
        put_die_field(state, out, form_width(&state->unit->format, DW_FORM_ref_addr), die, 0);
    else
        put_die_field(state, out, kind == OPERAND_TYPE ? PADDED_ULEB_SIZE : operand_width(kind),
                      die, state->unit_offset);
}

static void put_operand(encoder *state, section_text *out, operand_kind kind,
                        const dwarf_operand *operand)
{
    const dwarf_term *term = &operand->term;

    switch (kind) {
    case OPERAND_REGISTER:
    case OPERAND_ULEB:
        if (term->name)
            put_register_name(&out->bytes, dwarf_text(state->model, term->name));
        else
            put_uleb(&out->bytes, term->number);
        break;
    case OPERAND_SLEB:
        put_sleb(&out->bytes, (int64_t)term->number);
        break;
    case OPERAND_ADDRESS:
        put_term(out, state->unit->format.address_size, state->model, term);
        break;
    case OPERAND_NESTED:
        put_integer(&out->bytes, 0, PADDED_ULEB_SIZE);
        break;
    case OPERAND_BLOCK:
    case OPERAND_BLOCK1:
        if (kind == OPERAND_BLOCK)
            put_uleb(&out->bytes, atom_length(&state->model->atoms, term->name));
        else
            put_integer(&out->bytes, atom_length(&state->model->atoms, term->name), 1);
        put_block(state, &out->bytes, term->name);
        break;
    case OPERAND_DIE:
    case OPERAND_DIE2:
    case OPERAND_DIE4:
    case OPERAND_TYPE:
        put_die_operand(state, out, kind, operand->die);
        break;
    default:
        put_term(out, operand_width(kind), state->model, term);
    }
}

/* A renamed register may have changed the distances. */
static void fill_jumps(const encoder *state, buffer *out, const dwarf_expression *expression)
{
    const size_t *starts = state->starts.items;

    for (size_t index = 0; index < expression->count; index++) {
        const dwarf_operation *operation = &expression->operations[index];
        const operand_kind kind = dwarf_operand_kind(operation, 0);
        if (kind != OPERAND_JUMP && kind != OPERAND_NESTED)
            continue;
        const size_t distance = starts[operation->operands[0].term.number] - starts[index + 1];
        char *field = out->bytes + starts[index] + 1;
        if (kind == OPERAND_NESTED)
            store_padded_uleb(field, distance, PADDED_ULEB_SIZE);
        else if (distance - (size_t)INT16_MIN <= UINT16_MAX)
            store_integer(field, distance, operand_width(kind));
        else
            arena_fail(state->memory, PTX_ERROR_LIMIT);
    }
}

void put_expression(encoder *state, section_text *out, const dwarf_expression *expression)
{
    state->starts.count = 0;
    for (size_t index = 0; index < expression->count; index++) {
        const dwarf_operation *operation = &expression->operations[index];
        const operation_shape *shape = operation_shape_of(operation->opcode);
        VECTOR_PUSH(state->memory, &state->starts, out->bytes.length);
        put_byte(&out->bytes, operation->opcode);
        if (!shape)
            put_block(state, &out->bytes, operation->operands[0].term.name);
        for (size_t number = 0; shape && number < COUNT_OF(shape->operands); number++)
            put_operand(state, out, shape->operands[number], &operation->operands[number]);
    }
    VECTOR_PUSH(state->memory, &state->starts, out->bytes.length);
    fill_jumps(state, &out->bytes, expression);
}

/* By writing it to the section that is none, and taking that back. */
size_t expression_size(encoder *state, const dwarf_expression *expression)
{
    section_text *trial = &state->sections[DEBUG_NONE];
    const size_t field_count = state->fields.count;

    trial->bytes.length = trial->marks.count = 0;
    put_expression(state, trial, expression);
    state->fields.count = field_count;
    return trial->bytes.length;
}

static bool has_base_address(const dwarf_unit *unit)
{
    const dwarf_attribute *low = dwarf_find_attribute(unit->root, DW_AT_low_pc);

    return low && low->class == VALUE_ADDRESS && (low->term.name || low->term.number != 0);
}

static bool is_zero(const dwarf_term *term)
{
    return !term->name && term->number == 0;
}

static void put_paired_entries(encoder *state, section_text *out, const dwarf_attribute *list)
{
    const size_t width = state->unit->format.address_size;

    if (has_base_address(state->unit)) {
        put_integer(&out->bytes, UINT64_MAX, width);
        put_integer(&out->bytes, 0, width);
    }
    for (const dwarf_range *range = list->ranges; range; range = range->next) {
        if (is_zero(&range->start) && is_zero(&range->end))
            continue; /* it covers nothing, and would end the list */
        put_term(out, width, state->model, &range->start);
        put_term(out, width, state->model, &range->end);
        if (list->class != VALUE_LOCATION_LIST)
            continue;
        const size_t size = expression_size(state, &range->location);
        if (size > UINT16_MAX)
            arena_fail(state->memory, PTX_ERROR_LIMIT);
        put_integer(&out->bytes, size, 2);
        put_expression(state, out, &range->location);
    }
    start_line(out);
    buffer_repeat(&out->bytes, 0, 2 * width);
}

static void put_tagged_entries(encoder *state, section_text *out, const dwarf_attribute *list)
{
    const bool has_locations = list->class == VALUE_LOCATION_LIST;

    for (const dwarf_range *range = list->ranges; range; range = range->next) {
        if (range->is_default) {
            put_byte(&out->bytes, DW_LLE_default_location);
        } else {
            put_byte(&out->bytes, has_locations ? (unsigned)DW_LLE_start_end : DW_RLE_start_end);
            put_term(out, state->unit->format.address_size, state->model, &range->start);
            put_term(out, state->unit->format.address_size, state->model, &range->end);
        }
        if (has_locations) {
            put_uleb(&out->bytes, expression_size(state, &range->location));
            put_expression(state, out, &range->location);
        }
    }
    put_byte(&out->bytes, DW_LLE_end_of_list);
}

void put_list(encoder *state, section_text *out, const dwarf_attribute *list)
{
    const unit_format *format = &state->unit->format;
    const bool has_locations = list->class == VALUE_LOCATION_LIST;

    if (format->version < 5) {
        const dwarf_section section = has_locations ? DEBUG_LOC : DEBUG_RANGES;
        put_offset(state, out, section, state->sections[section].bytes.length);
        put_paired_entries(state, &state->sections[section], list);
        return;
    }
    /* Each list is a table of its own, without an array of offsets. */
    const dwarf_section section = has_locations ? DEBUG_LOCLISTS : DEBUG_RNGLISTS;
    section_text *table = &state->sections[section];
    const size_t length = begin_unit(state, table);

    put_integer(&table->bytes, format->version, 2);
    put_integer(&table->bytes, format->address_size, 1);
    put_integer(&table->bytes, 0, 1 + 4);
    put_offset(state, out, section, table->bytes.length);
    put_tagged_entries(state, table, list);
    end_length(&table->bytes, length, format->offset_size);
}
