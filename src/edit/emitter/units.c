#include "edit/emitter/units.h"

typedef struct copier {
    dwarf_model *model;
    arena *scratch;
    dwarf_unit *unit;
    map numbers; /* the id of an original -> index + 1 in `copies` */
    VECTOR(dwarf_die *) copies;
    VECTOR(dwarf_die *) pending; /* DIEs of the unit whose type may be another's */
    VECTOR(const dwarf_die *) path;
} copier;

static dwarf_die *copy_die(copier *state, const dwarf_die *original, dwarf_die *parent)
{
    dwarf_die *copy = dwarf_die_new(state->model, state->unit, original->tag);

    dwarf_adopt(parent, copy);
    FOR_EACH_ATTRIBUTE(value, original)
        dwarf_add_attribute(state->model, copy, *value);
    VECTOR_PUSH(state->scratch, &state->pending, copy);
    VECTOR_PUSH(state->scratch, &state->copies, copy);
    *map_slot(state->scratch, &state->numbers, original->id) = (uint32_t)state->copies.count;
    return copy;
}

/* It comes with the namespaces around it, and with its members. */
static dwarf_die *own_copy(copier *state, const dwarf_die *type)
{
    const dwarf_die *known = type;

    for (; known->parent && !map_get(&state->numbers, known->id); known = known->parent)
        VECTOR_PUSH(state->scratch, &state->path, known);

    dwarf_die *copy = known->parent ? state->copies.items[map_get(&state->numbers, known->id) - 1]
                                    : state->unit->root;
    while (state->path.count > 0)
        copy = copy_die(state, VECTOR_POP(&state->path), copy);
    for (const dwarf_die *child = type->first_child; known != type && child; child = child->next)
        copy_die(state, child, copy);
    return copy;
}

static void copy_foreign_types(copier *state)
{
    FOR_EACH_DIE(die, state->unit)
        VECTOR_PUSH(state->scratch, &state->pending, die);
    while (state->pending.count > 0) {
        dwarf_attribute *type = dwarf_find_attribute(VECTOR_POP(&state->pending), DW_AT_type);
        if (type && type->die->unit != state->unit)
            type->die = own_copy(state, type->die);
    }
}

/* From the last unit back, so that originals still refer to originals when they are copied. */
void copy_types_into_units(dwarf_model *model, arena *scratch)
{
    copier state = {model, .scratch = scratch};
    VECTOR(dwarf_unit *) units = {0};

    FOR_EACH_UNIT(unit, model)
        VECTOR_PUSH(scratch, &units, unit);
    while (units.count > 0) {
        state.unit = VECTOR_POP(&units);
        map_clear(&state.numbers);
        copy_foreign_types(&state);
    }
}
