#include "dwarf/model/append.h"

typedef struct appender {
    dwarf_model *model;
    const dwarf_model *from;
    const dwarf_mapping *mapping;
    dwarf_die **copies; /* by the id of the original */
} appender;

static void move_bytes(void *context, atom *bytes)
{
    const appender *state = context;

    *bytes = atom_intern(&state->model->atoms, dwarf_text(state->from, *bytes),
                         atom_length(&state->from->atoms, *bytes));
}

static atom mapped_name(const appender *state, atom name)
{
    const char *text = dwarf_text(state->from, name);

    if (name && state->mapping->name)
        text = state->mapping->name(state->mapping->context, text);
    return dwarf_intern(state->model, text);
}

static void move_symbol(void *context, dwarf_term *term)
{
    term->name = mapped_name(context, term->name);
    term->minus = mapped_name(context, term->minus);
    term->symbol = 0;
}

static void move_reference(void *context, dwarf_die **die)
{
    *die = ((const appender *)context)->copies[(*die)->id];
}

static void unshare_expression(arena *memory, dwarf_expression *expression)
{
    dwarf_operation *copy = ARENA_ARRAY(memory, dwarf_operation, expression->count);

    for (size_t index = 0; index < expression->count; index++)
        copy[index] = expression->operations[index];
    expression->operations = copy;
}

static void unshare_ranges(arena *memory, dwarf_range **link)
{
    for (; *link; link = &(*link)->next) {
        dwarf_range *copy = ARENA_NEW(memory, dwarf_range);
        *copy = **link;
        unshare_expression(memory, &copy->location);
        *link = copy;
    }
}

static void copy_attributes(appender *state, const dwarf_die *original)
{
    const dwarf_visitor mover = {move_symbol, move_bytes, move_bytes, move_reference, state};
    const dwarf_mapping *mapping = state->mapping;
    arena *memory = state->model->memory;
    dwarf_attribute **end = &state->copies[original->id]->attributes;

    FOR_EACH_ATTRIBUTE(value, original) {
        dwarf_attribute *copy = *end = ARENA_NEW(memory, dwarf_attribute);
        *copy = *value;
        end = &copy->next;
        if (copy->class == VALUE_EXPRESSION)
            unshare_expression(memory, &copy->expression);
        else if (copy->class == VALUE_LOCATION_LIST || copy->class == VALUE_RANGE_LIST)
            unshare_ranges(memory, &copy->ranges);
        dwarf_visit_attribute(copy, &mover);
        if ((copy->name == DW_AT_decl_file || copy->name == DW_AT_call_file) &&
            copy->class == VALUE_NUMBER && copy->term.number != 0 && mapping->file)
            copy->term.number = mapping->file(mapping->context, copy->term.number);
    }
}

static void copy_tree(appender *state, const dwarf_unit *original)
{
    dwarf_unit *unit = dwarf_add_unit(state->model, original->format);

    FOR_EACH_DIE(die, original) {
        state->copies[die->id] = dwarf_die_new(state->model, unit, die->tag);
        if (die->parent)
            dwarf_adopt(state->copies[die->parent->id], state->copies[die->id]);
    }
    unit->type = original->type;
    unit->signature = original->signature;
    unit->root = state->copies[original->root->id];
    for (size_t index = 0; index < original->public_names.count; index++) {
        dwarf_public_name entry = original->public_names.items[index];
        move_bytes(state, &entry.name);
        move_reference(state, &entry.die);
        VECTOR_PUSH(state->model->memory, &unit->public_names, entry);
    }
}

void dwarf_append(dwarf_model *model, const dwarf_model *from, const dwarf_mapping *mapping)
{
    arena *scratch = arena_child(model->memory);
    appender state = {model, from, mapping, ARENA_ARRAY(scratch, dwarf_die *, from->die_limit)};

    FOR_EACH_UNIT(unit, from)
        copy_tree(&state, unit);
    FOR_EACH_UNIT(unit, from) {
        if (unit->described_type)
            state.copies[unit->root->id]->unit->described_type =
                state.copies[unit->described_type->id];
        FOR_EACH_DIE(die, unit)
            copy_attributes(&state, die);
    }
    arena_free(scratch);
}
