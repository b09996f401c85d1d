#include "sema/scope.h"

#include "sema/literal.h"

void scopes_init(scopes *all, arena *memory, ptx_symbols *table)
{
    *all = (scopes){.memory = memory, .table = table};
    all->names = ARENA_ARRAY(memory, name_state, atom_limit(&table->module->atoms));
    VECTOR_PUSH(memory, &all->entries, (scope_entry){0});
    VECTOR_PUSH(memory, &all->waiting, (waiting_use){0});
}

void scope_open(scopes *all)
{
    VECTOR_PUSH(all->memory, &all->open, (scope){all->entries.count, all->waiting.count});
}

void scope_close(scopes *all)
{
    const scope closing = VECTOR_POP(&all->open);

    while (all->entries.count > closing.first_entry) {
        const scope_entry entry = VECTOR_POP(&all->entries);
        *entry.head = entry.shadowed;
    }
    if (all->open.count == 0)
        map_clear(&all->local_elements);
}

static uint32_t add_symbol(ptx_symbols *table, sema_symbol symbol)
{
    VECTOR_PUSH(table->memory, &table->symbols, symbol);
    return (uint32_t)table->symbols.count - 1;
}

uint32_t symbol_create(ptx_symbols *table, atom name, sema_declaration facts)
{
    sema_declaration *declared = ARENA_NEW(table->memory, sema_declaration);

    *declared = facts;
    return add_symbol(table, (sema_symbol){.declared = declared, .name = name});
}

static sema_symbol *symbol_at(const scopes *all, uint32_t id)
{
    return &all->table->symbols.items[id];
}

/* All final digits are the number, modulo 2^32: `%r01` is an element of `%r<2>`. */
static name_state *split(scopes *all, atom name)
{
    const atom_table *atoms = &all->table->module->atoms;
    name_state *state = &all->names[name];

    if (state->is_split)
        return state;

    const char *text = atom_text(atoms, name);
    size_t length = atom_length(atoms, name);

    while (length > 0 && is_digit(text[length - 1]))
        length--;
    for (const char *digit = text + length; *digit != '\0'; digit++)
        state->number = state->number * 10 + (uint32_t)(*digit - '0');
    state->prefix = text[length] != '\0' ? atom_find(atoms, text, length) : 0;
    state->is_split = true;
    return state;
}

/* The innermost range that has the name as an element; entry 0 if none has. */
static const scope_entry *covering_range(const scopes *all, const name_state *state)
{
    const scope_entry *entry = &all->entries.items[all->names[state->prefix].range];

    while (entry->symbol && state->number >= symbol_at(all, entry->symbol)->index)
        entry = &all->entries.items[entry->shadowed];
    return entry;
}

static uint32_t element_of(scopes *all, uint32_t range, atom name)
{
    name_state *state = &all->names[name];
    const sema_declaration *declared = symbol_at(all, range)->declared;

    if (symbol_at(all, state->element)->declared == declared)
        return state->element;

    map *elements = declared->function ? &all->local_elements : &all->global_elements;
    uint32_t *element = map_slot(all->memory, elements, map_pair(range, state->number));

    if (!*element)
        *element = add_symbol(
            all->table, (sema_symbol){.declared = declared, .name = name, .index = state->number});
    if (declared->function && !state->local)
        state->local = *element;
    return state->element = *element;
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
                                      (sema_declaration){.kind = PTX_SYMBOL_SPECIAL_REGISTER,
                                                         .space = ISA_SPACE_SREG,
                                                         .type = special->type,
                                                         .vector_length = special->vector_length,
                                                         .special = special});
    return state->global;
}

uint32_t scope_find(scopes *all, atom name)
{
    const name_state *state = split(all, name);
    const scope_entry *plain = &all->entries.items[state->plain];
    const scope_entry *range = covering_range(all, state);

    if (range->symbol &&
        (plain->symbol ? range->depth >= plain->depth : range->depth > 0 || !state->global))
        return element_of(all, range->symbol, name);
    return plain->symbol ? plain->symbol : scope_find_global(all, name);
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
    const name_state *state = split(all, name);
    const uint32_t same = all->open.count == 0
                              ? scope_find_global(all, name)
                              : if_innermost(all, &all->entries.items[state->plain]);

    return same || !is_data(kind) ? same : if_innermost(all, covering_range(all, state));
}

uint32_t scope_range_clash(scopes *all, atom prefix, uint32_t count)
{
    const name_state *state = &all->names[prefix];
    const uint32_t range = if_innermost(all, &all->entries.items[state->range]);
    const uint32_t lowest = if_innermost(all, &all->entries.items[state->numbered]);

    if (range)
        return range;
    return lowest && all->names[symbol_at(all, lowest)->name].number < count ? lowest : 0;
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
    const atom name = symbol_at(all, symbol)->name;
    const name_state *state = split(all, name);
    const atom_table *atoms = &all->table->module->atoms;
    const char *digits = atom_text(atoms, name) + atom_length(atoms, state->prefix);
    uint32_t *head = &all->names[state->prefix].numbered;
    const uint32_t lowest = if_innermost(all, &all->entries.items[*head]);

    if (!state->prefix || (digits[0] == '0' && digits[1] != '\0'))
        return;
    if (!lowest || state->number < all->names[symbol_at(all, lowest)->name].number)
        add_entry(all, head, symbol);
}

void symbol_bind(ptx_symbols *table, uint32_t symbol, ptx_node node, uint32_t index)
{
    sema_symbol *used = &table->symbols.items[symbol];

    used->use_count++;
    if (used->declared->range)
        table->symbols.items[used->declared->range].use_count++;
    if (node_kind(table->module, node) == PTX_NODE_NAME)
        table->bindings[node.id] = symbol;
    else
        *map_slot(table->memory, &table->range_targets, map_pair(node.id, index)) = symbol;
}

/* Only a label may be used before it is declared. */
static void bind_waiting(scopes *all, uint32_t symbol, size_t first_waiting)
{
    ptx_symbols *table = all->table;
    name_state *state = &all->names[symbol_at(all, symbol)->name];

    while (state->waiting >= first_waiting) {
        const waiting_use use = all->waiting.items[state->waiting];

        symbol_bind(table, symbol, use.node, use.index);
        if (symbol_at(all, symbol)->declared->kind != PTX_SYMBOL_LABEL)
            *map_slot(table->memory, &table->premature, use.node.id) = symbol;
        state->waiting = use.earlier;
    }
}

void scope_declare_global(scopes *all, uint32_t symbol)
{
    all->names[symbol_at(all, symbol)->name].global = symbol;
    bind_waiting(all, symbol, 1);
}

void scope_declare(scopes *all, uint32_t symbol)
{
    const sema_symbol *declared = symbol_at(all, symbol);
    name_state *state = &all->names[declared->name];

    if (sema_is_range(all->table, declared)) {
        add_entry(all, &state->range, symbol);
        return;
    }
    if (is_data(declared->declared->kind))
        note_numbered(all, symbol);
    if (all->open.count == 0) {
        scope_declare_global(all, symbol);
        return;
    }
    add_entry(all, &state->plain, symbol);
    if (!state->local)
        state->local = symbol;
    bind_waiting(all, symbol, VECTOR_LAST(&all->open).first_waiting);
}

void scope_use(scopes *all, atom name, ptx_node node, uint32_t index)
{
    const uint32_t symbol = scope_find(all, name);

    if (symbol) {
        symbol_bind(all->table, symbol, node, index);
        return;
    }
    VECTOR_PUSH(all->memory, &all->waiting, (waiting_use){node, index, all->names[name].waiting});
    all->names[name].waiting = (uint32_t)all->waiting.count - 1;
}
