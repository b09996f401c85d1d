#include "resolve/scope.h"

#include "resolve/literal.h"

#define NO_PREFIX UINT32_MAX
#define ODD_NUMBER UINT32_MAX

void scopes_init(scopes *all, arena *memory, ptx_symbols *table)
{
    *all = (scopes){.memory = memory, .table = table};
    all->names = ARENA_ARRAY(memory, name_state, atom_limit(&table->module->atoms));
    VECTOR_PUSH(memory, &all->entries, (scope_entry){0});
    VECTOR_PUSH(memory, &all->waiting, (waiting_use){0});
}

void scope_open(scopes *all)
{
    if (all->open.count == 0) {
        map_clear(&all->local_elements);
        all->lists_local_elements = false;
        all->first_local = (uint32_t)all->table->symbols.count;
    }
    VECTOR_PUSH(all->memory, &all->open, (scope){all->entries.count, all->waiting.count});
}

void scope_close(scopes *all)
{
    const scope closing = VECTOR_POP(&all->open);

    while (all->entries.count > closing.first_entry) {
        const scope_entry entry = VECTOR_POP(&all->entries);
        *entry.head = entry.shadowed;
    }
}

static uint32_t add_symbol(ptx_symbols *table, const symbol_facts *declared, atom name,
                           uint32_t index)
{
    const atom mask = (1U << SYMBOL_NAME_BITS) - 1;

    if (name > mask)
        arena_fail(table->memory, PTX_ERROR_LIMIT);
    VECTOR_PUSH(table->memory, &table->symbols,
                (symbol_entry){.declared = declared, .name = name & mask, .index = index});
    return (uint32_t)table->symbols.count - 1;
}

uint32_t symbol_create(ptx_symbols *table, atom name, symbol_facts facts)
{
    /* One at a time, each would be padded to the alignment of any type. */
    const size_t batch = 16;

    if (table->fact_count % batch == 0)
        table->fact_batch = ARENA_ARRAY(table->memory, symbol_facts, batch);
    symbol_facts *declared = &table->fact_batch[table->fact_count++ % batch];

    *declared = facts;
    return add_symbol(table, declared, name, 0);
}

static symbol_entry *entry_at(const scopes *all, uint32_t id)
{
    return &all->table->symbols.items[id];
}

/* A name as a prefix and a number. All final digits are the number, modulo 2^32, so `%r01` is an
 * element of `%r<2>`. */
typedef struct numbered_name {
    size_t prefix_length;
    uint32_t number;
    bool has_number;
    bool is_plain; /* the number is spelled as it would be printed */
} numbered_name;

static inline numbered_name split(const scopes *all, atom name)
{
    const atom_table *atoms = &all->table->module->atoms;
    const char *text = atom_text(atoms, name);
    const size_t length = atom_length(atoms, name), most_digits = 9;
    numbered_name parts = {.prefix_length = length};

    for (uint32_t weight = 1; parts.prefix_length > 0 && is_digit(text[parts.prefix_length - 1]);
         weight *= 10)
        parts.number += weight * (uint32_t)(text[--parts.prefix_length] - '0');

    const size_t digits = length - parts.prefix_length;

    parts.has_number = digits > 0;
    parts.is_plain = digits == 1 || (digits <= most_digits && text[parts.prefix_length] != '0');
    return parts;
}

NOT_INLINED static void find_prefix(scopes *all, atom name)
{
    const atom_table *atoms = &all->table->module->atoms;
    const numbered_name parts = split(all, name);
    const atom prefix =
        parts.has_number ? atom_find(atoms, atom_text(atoms, name), parts.prefix_length) : 0;

    all->names[name].prefix = prefix ? prefix : NO_PREFIX;
    if (prefix)
        all->names[name].number = parts.is_plain ? parts.number : ODD_NUMBER;
}

/* What is known of the name's prefix. Atom 0, which nothing declares, stands for none. */
static inline name_state *prefix_state(scopes *all, atom name)
{
    const name_state *state = &all->names[name];

    if (!state->prefix)
        find_prefix(all, name);
    return &all->names[state->prefix == NO_PREFIX ? 0 : state->prefix];
}

/* The innermost range that has the name as an element; entry 0 if none has. */
static inline const scope_entry *covering_range(scopes *all, atom name, uint32_t number)
{
    const scope_entry *entry = &all->entries.items[prefix_state(all, name)->range];

    while (entry->symbol && number >= entry_at(all, entry->symbol)->index)
        entry = &all->entries.items[entry->shadowed];
    return entry;
}

NOT_INLINED static void list_local_elements(scopes *all)
{
    for (uint32_t id = all->first_local; id < all->table->symbols.count; id++) {
        const symbol_entry *symbol = entry_at(all, id);
        const uint32_t range = symbol->declared->range;

        if (range && range != id)
            *map_slot(all->memory, &all->local_elements, map_pair(range, symbol->index)) = id;
    }
    all->lists_local_elements = true;
}

static uint32_t add_element(ptx_symbols *table, uint32_t range, atom name, uint32_t index)
{
    symbol_add_uses(&table->symbols.items[range], 1);
    return add_symbol(table, table->symbols.items[range].declared, name, index);
}

static uint32_t element_of(scopes *all, uint32_t range, atom name, numbered_name parts)
{
    const bool is_local = entry_at(all, range)->declared->function != 0;

    if (is_local && !all->lists_local_elements) {
        if (parts.is_plain && all->names[name].element < all->first_local)
            return add_element(all->table, range, name, parts.number);
        list_local_elements(all);
    }

    uint32_t *listed =
        map_slot(all->memory, is_local ? &all->local_elements : &all->global_elements,
                 map_pair(range, parts.number));

    if (!*listed)
        *listed = add_element(all->table, range, name, parts.number);
    return *listed;
}

uint32_t scope_find_global(scopes *all, atom name)
{
    const atom_table *atoms = &all->table->module->atoms;
    name_state *state = &all->names[name];

    if (state->global || atom_text(atoms, name)[0] != '%')
        return state->global;

    const isa_special *special = isa_special_find(atom_text(atoms, name), atom_length(atoms, name));

    if (special)
        state->global = symbol_create(all->table, name,
                                      (symbol_facts){.kind = PTX_SYMBOL_SPECIAL_REGISTER,
                                                     .space = ISA_SPACE_SREG,
                                                     .type = special->type,
                                                     .vector_length = special->vector_length,
                                                     .special = special});
    return state->global;
}

/* For a name with a prefix that some range has, of which `innermost` is the latest. */
static uint32_t find_among_ranges(scopes *all, atom name, uint32_t innermost)
{
    name_state *state = &all->names[name];
    const numbered_name parts = RARELY(state->number == ODD_NUMBER)
                                    ? split(all, name)
                                    : (numbered_name){.number = state->number, .is_plain = true};
    const scope_entry *plain = &all->entries.items[state->plain];
    const scope_entry *range = covering_range(all, name, parts.number);

    if (!range->symbol ||
        (plain->symbol ? range->depth < plain->depth : range->depth == 0 && state->global))
        return plain->symbol ? plain->symbol : scope_find_global(all, name);
    state->element = element_of(all, range->symbol, name, parts);
    state->under = innermost;
    return state->element;
}

static inline uint32_t find(scopes *all, atom name)
{
    const name_state *state = &all->names[name];
    const uint32_t innermost = all->entries.items[prefix_state(all, name)->range].symbol;

    if (!innermost)
        return state->plain ? all->entries.items[state->plain].symbol
                            : scope_find_global(all, name);
    return scope_keeps_element(all, state) ? state->element
                                           : find_among_ranges(all, name, innermost);
}

uint32_t scope_find_in_module(scopes *all, atom name)
{
    return all->has_global_range ? find(all, name) : scope_find_global(all, name);
}

/* The symbol of an entry, if it is in the innermost scope. */
static uint32_t if_innermost(const scopes *all, const scope_entry *entry)
{
    return entry->depth == all->open.count ? entry->symbol : 0;
}

static bool is_data(ptx_symbol_kind kind)
{
    return kind == PTX_SYMBOL_VARIABLE || kind == PTX_SYMBOL_PARAMETER || kind == PTX_SYMBOL_RESULT;
}

uint32_t scope_clash(scopes *all, atom name, ptx_symbol_kind kind)
{
    const name_state *state = &all->names[name];
    const uint32_t same = all->open.count == 0
                              ? scope_find_global(all, name)
                              : if_innermost(all, &all->entries.items[state->plain]);

    if (same || !is_data(kind))
        return same;
    return if_innermost(all, covering_range(all, name, split(all, name).number));
}

uint32_t scope_range_clash(scopes *all, atom prefix, uint32_t count)
{
    const name_state *state = &all->names[prefix];
    const uint32_t range = if_innermost(all, &all->entries.items[state->range]);

    if (range || split(all, prefix).has_number)
        return range;
    const uint32_t lowest = if_innermost(all, &all->entries.items[state->numbered]);

    return lowest && split(all, entry_at(all, lowest)->name).number < count ? lowest : 0;
}

static void add_entry(scopes *all, uint32_t *head, uint32_t symbol)
{
    VECTOR_PUSH(all->memory, &all->entries,
                (scope_entry){head, *head, symbol, (uint32_t)all->open.count});
    *head = (uint32_t)all->entries.count - 1;
}

/* Remembers `%r3`, so that a later `%r<4>` in the same scope finds it. */
static void note_numbered(scopes *all, uint32_t symbol)
{
    const atom name = entry_at(all, symbol)->name;
    const numbered_name parts = split(all, name);
    uint32_t *head = &prefix_state(all, name)->numbered;
    const uint32_t lowest = if_innermost(all, &all->entries.items[*head]);

    if (all->names[name].prefix == NO_PREFIX || !parts.is_plain)
        return;
    if (!lowest || parts.number < split(all, entry_at(all, lowest)->name).number)
        add_entry(all, head, symbol);
}

/* Records that `node` uses `symbol`, but not that it uses its range. */
static void symbol_bind(ptx_symbols *table, uint32_t symbol, ptx_node node, uint32_t index)
{
    symbol_add_uses(&table->symbols.items[symbol], 1);
    if (node_kind(table->module, node) == PTX_NODE_NAME)
        table->bindings[node.id] = symbol;
    else
        *map_slot(table->memory, &table->range_targets, map_pair(node.id, index)) = symbol;
}

/* Only a label may be used before it is declared. */
static void bind_waiting(scopes *all, uint32_t symbol, size_t first_waiting)
{
    ptx_symbols *table = all->table;
    name_state *state = &all->names[entry_at(all, symbol)->name];

    while (state->waiting >= first_waiting) {
        const waiting_use use = all->waiting.items[state->waiting];

        symbol_bind(table, symbol, use.node, use.index);
        if (entry_at(all, symbol)->declared->kind != PTX_SYMBOL_LABEL)
            *map_slot(table->memory, &table->premature, use.node.id) = symbol;
        state->waiting = use.earlier;
    }
}

void scope_declare_global(scopes *all, uint32_t symbol)
{
    all->names[entry_at(all, symbol)->name].global = symbol;
    bind_waiting(all, symbol, 1);
}

void scope_declare(scopes *all, uint32_t symbol)
{
    const symbol_entry *declared = entry_at(all, symbol);
    name_state *state = &all->names[declared->name];

    if (symbol_is_range(all->table, declared)) {
        add_entry(all, &state->range, symbol);
        all->has_global_range |= all->open.count == 0;
        return;
    }
    if (is_data(declared->declared->kind))
        note_numbered(all, symbol);
    if (all->open.count == 0) {
        scope_declare_global(all, symbol);
        return;
    }
    add_entry(all, &state->plain, symbol);
    bind_waiting(all, symbol, VECTOR_LAST(&all->open).first_waiting);
}

ALL_INLINED void scope_use(scopes *all, atom name, ptx_node node, uint32_t index)
{
    const uint32_t symbol = find(all, name);

    if (symbol) {
        symbol_bind(all->table, symbol, node, index);
        return;
    }
    VECTOR_PUSH(all->memory, &all->waiting, (waiting_use){node, index, all->names[name].waiting});
    all->names[name].waiting = (uint32_t)all->waiting.count - 1;
}
