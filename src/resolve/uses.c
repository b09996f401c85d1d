/* The lists of uses, and the index of names, which only the public table has. Many programs ask for
 * neither, so each is filled when it is first needed. That cannot fail, as its room is reserved
 * with the table; until then the room is untouched, and costs only addresses. */
#include <pthread.h>
#include <stdatomic.h>

#include "resolve/symbols.h"

struct symbol_indexes {
    pthread_mutex_t filling; /* the readers of a table may be several threads */
    atomic_bool has_uses, has_names;
    ptx_node *uses;
    uint32_t *first_use; /* by symbol id, in `uses`; one more ends the last symbol's */
    uint32_t *by_name;   /* a hash table of symbol ids, by their function and name */
    size_t slot_count;   /* of that; a power of two */
};

static void fill_once(const ptx_symbols *table, atomic_bool *is_filled,
                      void fill(const ptx_symbols *))
{
    if (*is_filled)
        return;
    pthread_mutex_lock(&table->indexes->filling);
    if (!*is_filled)
        fill(table);
    *is_filled = true;
    pthread_mutex_unlock(&table->indexes->filling);
}

typedef void use_visitor(symbol_indexes *indexes, uint32_t symbol, ptx_node node);

static void visit_use(const ptx_symbols *table, const symbol_entry *used, ptx_node node,
                      use_visitor *visit)
{
    const symbol_facts *facts = used->declared;
    const bool may_be_declared_by_name = facts->kind == PTX_SYMBOL_KERNEL ||
                                         facts->kind == PTX_SYMBOL_FUNCTION ||
                                         facts->kind == PTX_SYMBOL_SECTION;

    if (may_be_declared_by_name && map_get(&table->declaring_names, node.id))
        return;
    visit(table->indexes, symbol_id(table, used), node);
    if (facts->range)
        visit(table->indexes, facts->range, node);
}

static void visit_uses_at(const ptx_symbols *table, ptx_node node, use_visitor *visit)
{
    const ptx_node_kind kind = node_kind(table->module, node);

    if (kind == PTX_NODE_NAME && symbol_of(table, node))
        visit_use(table, symbol_of(table, node), node, visit);
    if (kind != PTX_NODE_NAME_RANGE)
        return;
    for (uint32_t index = 0; index < table->bindings[node.id]; index++) {
        if (range_target(table, node, index))
            visit_use(table, range_target(table, node, index), node, visit);
    }
}

/* In the order of the text. The parser makes names in that order, so the table of a module that had
 * not been edited needs no links, and later edits cannot mislead it. */
static void visit_uses(const ptx_symbols *table, use_visitor *visit)
{
    if (table->revision > 0) {
        FOR_EACH_DESCENDANT(node, table->module, table->module->root)
            visit_uses_at(table, node, visit);
        return;
    }
    for (ptx_node node = {1}; node.id < table->node_limit; node.id++)
        visit_uses_at(table, node, visit);
}

static void count_use(symbol_indexes *indexes, uint32_t symbol, ptx_node node)
{
    (void)node;
    indexes->first_use[symbol + 2]++;
}

static void store_use(symbol_indexes *indexes, uint32_t symbol, ptx_node node)
{
    indexes->uses[indexes->first_use[symbol + 1]++] = node;
}

/* A counting sort. The sums leave each symbol's start one place too late, and storing its uses
 * moves that on to the start of the next symbol. */
ALL_INLINED static void list_uses(const ptx_symbols *table)
{
    const size_t count = table->symbols.count + 2;
    uint32_t *first = memset(table->indexes->first_use, 0, count * sizeof *first);

    visit_uses(table, count_use);
    for (size_t index = 1; index < count; index++)
        first[index] += first[index - 1];
    visit_uses(table, store_use);
}

const ptx_node *symbol_uses(const ptx_symbols *table, uint32_t symbol, size_t *count)
{
    symbol_indexes *indexes = table->indexes;

    fill_once(table, &indexes->has_uses, list_uses);
    *count = indexes->first_use[symbol + 1] - indexes->first_use[symbol];
    return indexes->uses + indexes->first_use[symbol];
}

/* The one that has such a symbol, or else is free for it. */
static uint32_t *slot_for(const ptx_symbols *table, uint32_t function, atom name)
{
    for (size_t index = (size_t)hash_mix(0, map_pair(function, name));; index++) {
        uint32_t *slot = &table->indexes->by_name[index & (table->indexes->slot_count - 1)];
        const symbol_entry *symbol = symbol_at(table, *slot);

        if (!symbol || (symbol->name == name && symbol->declared->function == function))
            return slot;
    }
}

static bool gives_way(const ptx_symbols *table, const symbol_entry *symbol)
{
    return symbol_is_range(table, symbol) || symbol->declared->kind == PTX_SYMBOL_DATA_LABEL;
}

static void index_names(const ptx_symbols *table)
{
    memset(table->indexes->by_name, 0, table->indexes->slot_count * sizeof(uint32_t));
    for (uint32_t id = 1; id < table->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(table, id);
        const symbol_facts *facts = symbol->declared;

        if (facts->function && !facts->definition.id)
            continue;
        uint32_t *slot = slot_for(table, facts->function, symbol->name);

        if (!*slot || gives_way(table, symbol_at(table, *slot)))
            *slot = id;
    }
}

uint32_t first_symbol_named(const ptx_symbols *table, uint32_t function, atom name)
{
    fill_once(table, &table->indexes->has_names, index_names);
    return *slot_for(table, function, name);
}

static void destroy_lock(void *lock)
{
    pthread_mutex_destroy(lock);
}

void reserve_indexes(ptx_symbols *table)
{
    arena *memory = table->memory;
    symbol_indexes *indexes = table->indexes = ARENA_NEW(memory, symbol_indexes);
    /* The use of an element is also one of its range. */
    const size_t most_uses = 2 * (table->node_limit + table->range_targets.count);

    if (pthread_mutex_init(&indexes->filling, NULL) != 0)
        arena_fail(memory, PTX_ERROR_MEMORY);
    arena_defer(memory, destroy_lock, &indexes->filling);
    for (indexes->slot_count = 1; indexes->slot_count < 2 * table->symbols.count;)
        indexes->slot_count *= 2;

    const size_t first_count = table->symbols.count + 2;

    _Static_assert(sizeof(ptx_node) == sizeof(uint32_t), "the three arrays are one block");
    indexes->by_name =
        arena_resize(memory, NULL, indexes->slot_count + first_count + most_uses, sizeof(uint32_t));
    indexes->first_use = indexes->by_name + indexes->slot_count;
    indexes->uses = (ptx_node *)(indexes->first_use + first_count);
    /* Only the links give the order of an edited module, and the next edit may change them. */
    if (table->revision > 0)
        fill_once(table, &indexes->has_uses, list_uses);
}
