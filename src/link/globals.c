#include "link/globals.h"

#include <inttypes.h>
#include <string.h>

/* A definition prevails over those of less strength, as in ELF. */
typedef enum strength {
    DECLARED,
    WEAK,
    TENTATIVE, /* `.common`, with no initialiser */
    STRONG
} strength;

static strength strength_of(const link_unit *unit, const symbol_facts *facts)
{
    if (!facts->definition.id)
        return DECLARED;
    if (facts->linkage == PTX_LINKAGE_WEAK)
        return WEAK;
    return facts->linkage == PTX_LINKAGE_COMMON &&
                   !node_child(unit->module, facts->definition, PTX_FIELD_INITIALIZER).id
               ? TENTATIVE
               : STRONG;
}

static bool is_global(const link_unit *unit, const symbol_entry *symbol)
{
    const symbol_facts *facts = symbol->declared;

    return !facts->function && (!facts->range || symbol_is_range(unit->table, symbol)) &&
           (facts->kind == PTX_SYMBOL_VARIABLE || facts->kind == PTX_SYMBOL_KERNEL ||
            facts->kind == PTX_SYMBOL_FUNCTION);
}

/* Among equals the first stays, unless they only reserve room and the later one asks for more. */
static bool prevails(const link_unit *unit, const symbol_facts *facts, const link_global *global)
{
    const symbol_facts *holder = global->symbol->declared;
    const strength own = strength_of(unit, facts), other = strength_of(global->unit, holder);

    if (own != other)
        return own > other;
    return (own == DECLARED || own == TENTATIVE) && facts->space && holder->space &&
           facts->size > holder->size;
}

static link_global *new_global(linker *link, link_unit *unit, const symbol_entry *symbol)
{
    link_global *global = ARENA_NEW(link->memory, link_global);

    *global = (link_global){.unit = unit, .symbol = symbol};
    return global;
}

static link_global *join_external(linker *link, link_unit *unit, const symbol_entry *symbol)
{
    const char *name = symbol_name(unit->table, symbol);
    const atom key = atom_intern(&link->external_names, name, strlen(name));

    while (link->externals.count <= key)
        VECTOR_PUSH(link->memory, &link->externals, NULL);

    link_global **global = &link->externals.items[key];

    if (!*global) {
        *global = new_global(link, unit, symbol);
    } else if (prevails(unit, symbol->declared, *global)) {
        (*global)->unit = unit;
        (*global)->symbol = symbol;
    }
    return *global;
}

static const char *describe(const linker *link, const symbol_facts *facts)
{
    if (!facts->space)
        return facts->kind == PTX_SYMBOL_KERNEL ? "a kernel" : "a function";
    if (!facts->is_array)
        return arena_format(link->memory, "a %s %s of %" PRIu64 " bytes",
                            isa_space_name(facts->space), isa_type_name(facts->type), facts->size);
    return arena_format(link->memory, "a %s array of %" PRIu64 " bytes, aligned to %u",
                        isa_space_name(facts->space), facts->size, facts->alignment);
}

static const char *here_and_there(const linker *link, const symbol_facts *here,
                                  const symbol_facts *there)
{
    return arena_format(link->memory, "is %s here, and %s there", describe(link, here),
                        describe(link, there));
}

/* Compilers spell one type in several ways, such as .b32, .u32 and .s32. */
static bool passes_as(const symbol_facts *a, const symbol_facts *b)
{
    const bool has_bits =
        isa_type_kind_of(a->type) == ISA_KIND_BITS || isa_type_kind_of(b->type) == ISA_KIND_BITS;

    return a->space == b->space && a->size == b->size && a->is_array == b->is_array &&
           a->vector_length == b->vector_length && (!a->is_array || a->alignment == b->alignment) &&
           (has_bits || isa_type_is_integer(a->type) == isa_type_is_integer(b->type));
}

static const char *formals_difference(const linker *link, const link_unit *unit,
                                      const symbol_facts *facts, const link_global *global,
                                      ptx_field field)
{
    const char *noun = field == PTX_FIELD_RESULTS ? "result" : "parameter";
    const link_unit *other = global->unit;
    const ptx_node own_list = node_child(unit->module, facts->node, field);
    const ptx_node other_list = node_child(other->module, global->symbol->declared->node, field);
    const size_t own_count = node_count_in(unit->module, own_list, PTX_FIELD_ELEMENT);
    const size_t other_count = node_count_in(other->module, other_list, PTX_FIELD_ELEMENT);
    ptx_node twin = node_first_child(other->module, other_list);
    size_t number = 1;

    if (own_count != other_count)
        return arena_format(link->memory, "has %zu %s%s here, and %zu there", own_count, noun,
                            own_count == 1 ? "" : "s", other_count);
    FOR_EACH_CHILD(formal, unit->module, own_list) {
        const symbol_facts *here = symbol_of(unit->table, formal)->declared;
        const symbol_facts *there = symbol_of(other->table, twin)->declared;

        if (!passes_as(here, there))
            return arena_format(link->memory, "has a %s %zu that %s", noun, number,
                                here_and_there(link, here, there));
        twin = node_next_sibling(other->module, twin);
        number++;
    }
    return NULL;
}

/* How a declaration is at odds with the one that prevails; NULL if it is not. */
static const char *difference(const linker *link, const link_unit *unit, const symbol_facts *facts,
                              const link_global *global)
{
    const symbol_facts *holder = global->symbol->declared;

    if (facts->kind != holder->kind || facts->space != holder->space)
        return here_and_there(link, facts, holder);
    if (facts->space) {
        const bool fits = facts->linkage == PTX_LINKAGE_COMMON || facts->size == 0
                              ? facts->size <= holder->size
                              : facts->size == holder->size;

        return fits ? NULL : here_and_there(link, facts, holder);
    }

    const char *words = formals_difference(link, unit, facts, global, PTX_FIELD_RESULTS);

    return words ? words : formals_difference(link, unit, facts, global, PTX_FIELD_PARAMETERS);
}

static void compare_with_winner(linker *link, const link_unit *unit, const symbol_entry *symbol)
{
    const link_global *global = link_global_of(unit, symbol);
    const symbol_facts *facts = symbol->declared, *holder = global->symbol->declared;
    const char *words = strength_of(unit, facts) == STRONG ? "is defined twice"
                                                           : difference(link, unit, facts, global);

    if (words)
        link_note(link,
                  link_error(link, unit, link_node_of(facts), "'%s' %s",
                             symbol_name(unit->table, symbol), words),
                  global->unit, link_node_of(holder),
                  holder->definition.id ? "the other definition is here"
                                        : "the other declaration is here");
}

void link_resolve_globals(linker *link)
{
    atoms_init(&link->external_names, link->memory);
    FOR_EACH_INPUT(unit, link) {
        unit->globals = ARENA_ARRAY(link->memory, link_global *, unit->table->symbols.count);
        for (uint32_t id = 1; id < unit->table->symbols.count; id++) {
            const symbol_entry *symbol = symbol_at(unit->table, id);

            if (!is_global(unit, symbol))
                continue;
            /* From here on, what has no space is a function. */
            if (symbol->declared->kind == PTX_SYMBOL_VARIABLE && !symbol->declared->space) {
                link_error(link, unit, symbol->declared->node, "'%s' has no state space",
                           symbol_name(unit->table, symbol));
                link_stop_on_error(link, PTX_ERROR_INPUT);
            }

            link_global *global = unit->globals[id] = link_is_external(symbol)
                                                          ? join_external(link, unit, symbol)
                                                          : new_global(link, unit, symbol);

            global->is_used |= symbol->use_count > 0;
            if (symbol->declared->alignment > global->alignment)
                global->alignment = symbol->declared->alignment;
        }
    }
    FOR_EACH_INPUT(unit, link) {
        for (uint32_t id = 1; id < unit->table->symbols.count; id++) {
            if (unit->globals[id] && unit->globals[id]->symbol != symbol_at(unit->table, id))
                compare_with_winner(link, unit, symbol_at(unit->table, id));
        }
    }
}
