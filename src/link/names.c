#include "link/names.h"

#include <string.h>

#include "link/globals.h"
#include "resolve/literal.h"

typedef struct namer {
    linker *link;
    atom_table all;      /* every name of every input, and the new ones */
    atom_table prefixes; /* of the ranges, whose elements are names too */
    atom_table earlier;  /* the names of the inputs that are done */
    map next_numbers;    /* by the atom of a stem in `all` */
} namer;

static atom add(atom_table *names, const char *name)
{
    return atom_intern(names, name, strlen(name));
}

static bool has(const atom_table *names, const char *name)
{
    return atom_find(names, name, strlen(name)) != 0;
}

/* A name that ends in a number gets another, since tools know `$L__tmp7` and `__local_depot0` by
 * their stems. The prefix of a range must not end in a digit. */
static const char *fresh_name(namer *state, const char *old, bool is_prefix)
{
    arena *memory = state->link->memory;
    size_t length = strlen(old);

    while (length > 1 && is_digit(old[length - 1]))
        length--;

    const char *stem =
        old[length] ? arena_string(memory, old, length) : arena_format(memory, "%s_", old);
    const char *name;

    while (has(&state->prefixes, stem))
        stem = arena_format(memory, "%s_", stem);

    uint32_t *number = map_slot(memory, &state->next_numbers, add(&state->all, stem));

    do
        name = arena_format(memory, is_prefix ? "%s%u_" : "%s%u", stem, ++*number);
    while (has(&state->all, name));
    add(&state->all, name);
    return name;
}

/* A name in a section means the first symbol so called, in any function. So the labels and
 * variables that sections name must be unique in the whole output, like those of its own scope. */
static const bool *find_exposed(arena *memory, const link_unit *unit)
{
    const ptx_module *module = unit->module;
    bool *is_exposed = ARENA_ARRAY(memory, bool, unit->table->symbols.count);

    for (uint32_t id = 1; id < unit->table->symbols.count; id++) {
        const ptx_symbol_kind kind = symbol_at(unit->table, id)->declared->kind;

        is_exposed[id] = unit->globals[id] ? !link_is_external(symbol_at(unit->table, id))
                                           : kind == PTX_SYMBOL_DATA_LABEL;
    }
    FOR_EACH_CHILD(section, module, module->root) {
        if (node_kind(module, section) != PTX_NODE_SECTION)
            continue;
        FOR_EACH_DESCENDANT(node, module, section) {
            const symbol_entry *symbol = symbol_of(unit->table, node);

            if (symbol && symbol->declared->function && !symbol->declared->range)
                is_exposed[symbol_id(unit->table, symbol)] = true;
        }
    }
    return is_exposed;
}

static void name_unit(namer *state, link_unit *unit)
{
    linker *link = state->link;
    const uint32_t count = (uint32_t)unit->table->symbols.count;
    const bool *is_exposed = find_exposed(link->memory, unit);

    unit->new_names = ARENA_ARRAY(link->memory, const char *, count);
    for (uint32_t id = 1; id < count; id++) {
        const symbol_entry *symbol = symbol_at(unit->table, id);
        const char *name = symbol_name(unit->table, symbol);
        const bool is_taken = has(&state->earlier, name) || has(&link->external_names, name);

        if (is_taken && is_exposed[id])
            unit->new_names[id] = fresh_name(state, name, symbol_is_range(unit->table, symbol));
        else if (is_taken && symbol->declared->kind == PTX_SYMBOL_SECTION &&
                 symbol->declared->definition.id)
            unit->new_names[id] = fresh_name(state, "$L__section", false);
    }
    for (uint32_t id = 1; id < count; id++)
        add(&state->earlier, symbol_name(unit->table, symbol_at(unit->table, id)));
}

void link_choose_names(linker *link)
{
    namer state = {.link = link};

    atoms_init(&state.all, link->memory);
    atoms_init(&state.prefixes, link->memory);
    atoms_init(&state.earlier, link->memory);
    FOR_EACH_INPUT(unit, link) {
        for (uint32_t id = 1; id < unit->table->symbols.count; id++) {
            const symbol_entry *symbol = symbol_at(unit->table, id);

            add(&state.all, symbol_name(unit->table, symbol));
            if (symbol_is_range(unit->table, symbol))
                add(&state.prefixes, symbol_name(unit->table, symbol));
        }
    }
    FOR_EACH_INPUT(unit, link)
        name_unit(&state, unit);
}
