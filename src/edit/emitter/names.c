#include "edit/emitter/names.h"

#include <inttypes.h>

#include "dwarf/registers.h"
#include "edit/rename.h"

typedef struct namer {
    const debug_call *call;
    const ptx_symbols *symbols;
    const char **new_names; /* by symbol id */
    bool has_renamed;
    map users;          /* see user_key() -> how many symbols have that name */
    map new_prefixes;   /* the atom of a range's name -> that of the one that replaces it */
    const char *prefix; /* for single registers, which take a number after it */
    uint32_t next_number;
} namer;

/* A debugger looks for a register in its function, and the assembler for a variable in all of them.
 */
static uint64_t user_key(const symbol_entry *symbol)
{
    return map_pair(symbol_is_register(symbol) ? symbol->declared->function : 0, symbol->name);
}

static const char *numbered(const namer *state, const char *prefix, uint32_t number)
{
    return arena_format(state->call->edit->scratch, "%s%" PRIu32, prefix, number);
}

static const char *short_prefix(const namer *state)
{
    return builder_short_prefix(state->call->edit, state->call->debug->builder);
}

/* Looking for a fresh prefix is slow, so ranges of one name in several functions share one. */
static const char *new_range_name(namer *state, const symbol_entry *range, bool is_shadowed)
{
    atom_table *atoms = &state->call->edit->module->atoms;
    uint32_t *known = map_slot(state->call->edit->scratch, &state->new_prefixes, range->name);
    const char *prefix = *known && !is_shadowed ? atom_text(atoms, *known) : short_prefix(state);

    *known = atom_find(atoms, prefix, strlen(prefix));
    if (!suits_debugger(numbered(state, prefix, range->index - 1)))
        MISUSE(state->call,
               "'%s<%" PRIu32 ">' has too many registers for names that cuda-gdb holds",
               symbol_name(state->symbols, range), range->index);
    return prefix;
}

static const char *new_register_name(namer *state)
{
    if (!state->prefix || !suits_debugger(numbered(state, state->prefix, state->next_number))) {
        state->prefix = short_prefix(state);
        state->next_number = 0;
    }
    return numbered(state, state->prefix, state->next_number++);
}

static const char *new_variable_name(namer *state, const symbol_entry *variable)
{
    return builder_fresh_name(state->call->edit, state->call->debug->builder,
                              symbol_name(state->symbols, variable));
}

static void consider(namer *state, const symbol_entry *named)
{
    const uint32_t range = named->declared->range;
    const uint32_t id = range ? range : symbol_id(state->symbols, named);
    const symbol_entry *symbol = symbol_at(state->symbols, id);
    const bool is_shared = map_get(&state->users, user_key(symbol)) > 1;

    if (state->new_names[id])
        return;
    if (symbol_is_register(named) &&
        (is_shared || !suits_debugger(symbol_name(state->symbols, named))))
        state->new_names[id] =
            range ? new_range_name(state, symbol, is_shared) : new_register_name(state);
    else if (!symbol_is_register(named) && is_shared && symbol->declared->function)
        state->new_names[id] = new_variable_name(state, symbol);
    state->has_renamed |= state->new_names[id] != NULL;
}

void make_names_distinct(const debug_call *call, const ptx_symbols *symbols)
{
    const ptx_debug *debug = call->debug;
    arena *scratch = call->edit->scratch;
    namer state = {call, symbols,
                   .new_names = ARENA_ARRAY(scratch, const char *, symbols->symbols.count)};

    for (uint32_t id = 1; id < symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(symbols, id);
        if (!symbol->declared->range || symbol_is_range(symbols, symbol))
            ++*map_slot(scratch, &state.users, user_key(symbol));
    }
    for (size_t index = 0; index < debug->places.count; index++) {
        FOR_EACH_DESCENDANT(node, symbols->module, debug->places.items[index].carrier) {
            if (symbol_of(symbols, node))
                consider(&state, symbol_of(symbols, node));
        }
    }
    if (state.has_renamed)
        rename_symbols(call->edit, symbols, state.new_names);
}
