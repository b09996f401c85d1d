#include "dwarf/write/sections.h"

#include "dwarf/write/locations.h"

enum {
    FIRST_ISA_WITH_OFFSETS = 32,
    PUBLIC_NAMES_VERSION = 2
};

/* A DIE whose children have not ended. */
typedef struct open_die {
    size_t sibling_field; /* 0 if it has none */
} open_die;

typedef struct die_writer {
    encoder shared;
    section_text *info;
    uint32_t *offsets;      /* by the id of a DIE */
    atom_table shapes;      /* the bytes of an abbreviation; the atom is its code */
    buffer shape;           /* that of the current DIE */
    VECTOR(unsigned) forms; /* of its attributes */
    VECTOR(open_die) open;
} die_writer;

static unsigned form_of_number(const unit_format *format, const dwarf_attribute *value)
{
    const size_t width = form_width(format, value->form);
    const uint64_t number = value->term.number;

    if (value->form == DW_FORM_implicit_const)
        return DW_FORM_sdata;
    if (value->form != 0 &&
        (width == 0 || width == 8 || value->term.name || number >> 8 * width == 0))
        return value->form;
    /* Before DWARF 4, a wider form could be taken for the offset of a list. */
    return number <= UINT8_MAX    ? DW_FORM_data1
           : number <= UINT16_MAX ? DW_FORM_data2
                                  : DW_FORM_udata;
}

static unsigned form_of_block(size_t size)
{
    return size <= UINT8_MAX ? DW_FORM_block1 : DW_FORM_block4;
}

static unsigned form_of(die_writer *state, const dwarf_attribute *value)
{
    const dwarf_unit *unit = state->shared.unit;
    const bool is_old = unit->format.version < 4;

    switch (value->class) {
    case VALUE_ADDRESS:
        return DW_FORM_addr;
    case VALUE_REFERENCE:
        return !value->die || value->die->unit == unit ? DW_FORM_ref4 : DW_FORM_ref_addr;
    case VALUE_STRING:
        return DW_FORM_string;
    case VALUE_BLOCK:
        return value->form == DW_FORM_data16
                   ? DW_FORM_data16
                   : form_of_block(atom_length(&state->shared.model->atoms, value->bytes));
    case VALUE_EXPRESSION:
        return is_old && value->form != DW_FORM_exprloc
                   ? form_of_block(expression_size(&state->shared, &value->expression))
                   : DW_FORM_exprloc;
    case VALUE_LOCATION_LIST:
    case VALUE_RANGE_LIST:
        return !is_old                         ? DW_FORM_sec_offset
               : unit->format.offset_size == 4 ? DW_FORM_data4
                                               : DW_FORM_data8;
    default:
        return form_of_number(&unit->format, value);
    }
}

/* All units share one table. */
static atom abbreviate(die_writer *state, const dwarf_die *die)
{
    section_text *table = &state->shared.sections[DEBUG_ABBREV];
    buffer *shape = &state->shape;
    const size_t known = atom_limit(&state->shapes);

    shape->length = state->forms.count = 0;
    put_uleb(shape, die->tag);
    put_byte(shape, die->first_child ? DW_CHILDREN_yes : DW_CHILDREN_no);
    FOR_EACH_ATTRIBUTE(value, die) {
        const unsigned form = form_of(state, value);
        VECTOR_PUSH(state->shared.memory, &state->forms, form);
        put_uleb(shape, value->name);
        put_uleb(shape, form);
    }
    put_integer(shape, 0, 2);

    const atom code = atom_intern(&state->shapes, shape->bytes, shape->length);
    if (code == known) {
        start_line(table);
        put_uleb(&table->bytes, code);
        buffer_append(&table->bytes, shape->bytes, shape->length);
    }
    return code;
}

static void put_block_length(buffer *out, unsigned form, size_t length)
{
    if (form == DW_FORM_exprloc)
        put_uleb(out, length);
    else if (form == DW_FORM_block1 || form == DW_FORM_block4)
        put_integer(out, length, form == DW_FORM_block1 ? 1 : 4);
}

static void put_value(die_writer *state, const dwarf_attribute *value, unsigned form)
{
    encoder *shared = &state->shared;
    const size_t width = form_width(&shared->unit->format, form);
    buffer *out = &state->info->bytes;

    if (value->class == VALUE_REFERENCE && value->die) {
        put_die_field(shared, state->info, width, value->die,
                      form == DW_FORM_ref4 ? shared->unit_offset : 0);
    } else if (value->class == VALUE_REFERENCE) {
        VECTOR_LAST(&state->open).sibling_field = begin_length(out, width);
    } else if (value->class == VALUE_STRING || value->class == VALUE_BLOCK) {
        const size_t length = atom_length(&shared->model->atoms, value->bytes);
        put_block_length(out, form, length);
        buffer_append(out, dwarf_text(shared->model, value->bytes),
                      length + (form == DW_FORM_string));
    } else if (value->class == VALUE_EXPRESSION) {
        put_block_length(out, form, expression_size(shared, &value->expression));
        put_expression(shared, state->info, &value->expression);
    } else if (value->class == VALUE_LOCATION_LIST || value->class == VALUE_RANGE_LIST) {
        put_list(shared, state->info, value);
    } else if (form == DW_FORM_sdata) {
        put_sleb(out, (int64_t)value->term.number);
    } else if (form == DW_FORM_udata) {
        put_uleb(out, value->term.number);
    } else {
        put_term(state->info, width, shared->model, &value->term);
    }
}

static void open_entry(die_writer *state, const dwarf_die *die)
{
    start_line(state->info);
    state->offsets[die->id] = (uint32_t)state->info->bytes.length;
    put_uleb(&state->info->bytes, abbreviate(state, die));
    VECTOR_PUSH(state->shared.memory, &state->open, (open_die){0});

    const unsigned *form = state->forms.items;
    FOR_EACH_ATTRIBUTE(value, die)
        put_value(state, value, *form++);
    if (state->info->bytes.length > UINT32_MAX)
        arena_fail(state->shared.memory, PTX_ERROR_LIMIT);
}

static void close_entry(die_writer *state, const dwarf_die *die)
{
    buffer *out = &state->info->bytes;
    const size_t field = VECTOR_POP(&state->open).sibling_field;

    if (die->first_child)
        put_byte(out, 0);
    if (field != 0)
        store_integer(out->bytes + field, out->length - state->shared.unit_offset, 4);
}

static void put_header(die_writer *state, const dwarf_unit *unit)
{
    buffer *out = &state->info->bytes;

    put_integer(out, unit->format.version, 2);
    if (unit->format.version >= 5) {
        put_byte(out, unit->type);
        put_integer(out, unit->format.address_size, 1);
    }
    put_offset(&state->shared, state->info, DEBUG_ABBREV, 0);
    if (unit->format.version < 5)
        put_integer(out, unit->format.address_size, 1);
    if (has_signature(unit->type))
        put_integer(out, unit->signature, 8);
    if (is_type_unit(unit->type))
        put_die_field(&state->shared, state->info, unit->format.offset_size, unit->described_type,
                      state->shared.unit_offset);
}

static void put_public_names(die_writer *state, dwarf_section section)
{
    encoder *shared = &state->shared;
    const dwarf_unit *unit = shared->unit;
    const size_t width = unit->format.offset_size;
    section_text *out = &shared->sections[section];
    size_t length = SIZE_MAX;

    for (size_t index = 0; index < unit->public_names.count; index++) {
        const dwarf_public_name *entry = &unit->public_names.items[index];
        if (entry->section != section)
            continue;
        if (length == SIZE_MAX) {
            length = begin_unit(shared, out);
            put_integer(&out->bytes, PUBLIC_NAMES_VERSION, 2);
            put_offset(shared, out, DEBUG_INFO, shared->unit_offset);
            put_integer(&out->bytes, state->info->bytes.length - shared->unit_offset, width);
        }
        start_line(out);
        put_die_field(shared, out, width, entry->die, shared->unit_offset);
        put_string(&out->bytes, dwarf_text(shared->model, entry->name));
    }
    if (length != SIZE_MAX) {
        put_integer(&out->bytes, 0, width);
        end_length(&out->bytes, length, width);
    }
}

static void put_unit(die_writer *state, const dwarf_unit *unit)
{
    state->shared.unit = unit;
    state->shared.unit_offset = state->info->bytes.length;

    const size_t length = begin_unit(&state->shared, state->info);
    put_header(state, unit);
    FOR_EACH_DIE(die, unit) {
        open_entry(state, die);
        for (const dwarf_die *ended = die->first_child ? NULL : die; ended;
             ended = ended->next ? NULL : ended->parent)
            close_entry(state, ended);
    }
    end_length(&state->info->bytes, length, unit->format.offset_size);
    put_public_names(state, DEBUG_PUBNAMES);
    put_public_names(state, DEBUG_PUBTYPES);
}

static void fill_die_fields(const die_writer *state)
{
    for (size_t index = 0; index < state->shared.fields.count; index++) {
        const die_field *field = &state->shared.fields.items[index];
        const uint64_t offset = field->die ? state->offsets[field->die->id] - field->origin : 0;
        char *place = field->section->bytes.bytes + field->offset;
        if (field->width == PADDED_ULEB_SIZE)
            store_padded_uleb(place, offset, field->width);
        else
            store_integer(place, offset, field->width);
    }
}

const char *dwarf_write(arena *memory, const dwarf_model *model, unsigned version)
{
    arena *scratch = arena_child(memory);
    buffer text = {.memory = memory};
    die_writer state = {{scratch, model, .has_offsets = version >= FIRST_ISA_WITH_OFFSETS},
                        .offsets = ARENA_ARRAY(scratch, uint32_t, model->die_limit),
                        .shape.memory = scratch};
    section_text *sections = state.shared.sections;

    state.info = &sections[DEBUG_INFO];
    atoms_init(&state.shapes, scratch);
    for (dwarf_section section = DEBUG_NONE; section < DEBUG_SECTION_COUNT; section++)
        sections[section].bytes.memory = scratch;
    FOR_EACH_UNIT(unit, model)
        put_unit(&state, unit);
    if (model->first_unit)
        put_byte(&sections[DEBUG_ABBREV].bytes, 0);
    fill_die_fields(&state);
    for (dwarf_section section = DEBUG_NONE + 1; section < DEBUG_SECTION_COUNT; section++)
        print_section(&text, section, &sections[section]);
    arena_free(scratch);
    return buffer_text(&text);
}
