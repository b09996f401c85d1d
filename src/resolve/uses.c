/* The lists of uses, and the index of names, which only the public table needs. */
#include "ast/schema.h"
#include "resolve/symbols.h"

/* The name in the head of a function or section declares; any other name is a use. */
static bool is_use(const ptx_symbols *table, ptx_node name)
{
    const ptx_node parent = node_parent(table->module, name);

    return !kind_in(node_kind(table->module, parent),
                    KIND(FUNCTION) | KIND(SECTION) | KIND(DIRECTIVE));
}

typedef struct use {
    uint32_t symbol;
    ptx_node node;
} use;

typedef VECTOR(use) use_list;

static inline void add_use(ptx_symbols *table, use_list *found, const symbol_entry *used,
                           ptx_node node)
{
    const uint32_t id = symbol_id(table, used);

    VECTOR_PUSH(table->memory, found, (use){id, node});
    table->first_use[id]++;
    if (used->declared->range)
        table->first_use[used->declared->range]++;
}

static void find_uses_at(ptx_symbols *table, use_list *found, ptx_node node)
{
    const ptx_node_kind kind = node_kind(table->module, node);

    if (kind == PTX_NODE_NAME && table->bindings[node.id] && is_use(table, node))
        add_use(table, found, symbol_of(table, node), node);
    if (kind != PTX_NODE_NAME_RANGE)
        return;
    for (uint32_t index = 0; index < table->bindings[node.id]; index++) {
        if (range_target(table, node, index))
            add_use(table, found, range_target(table, node, index), node);
    }
}

/* Meets names in the order of the text. The parser makes them in that order, so until the first
 * edit there is no need to follow links, or to look at a node that has no binding. */
static ptx_node next_bound_node(const ptx_symbols *table, ptx_node node)
{
    if (table->revision > 0)
        return walk_next(table->module, table->module->root, node);
    while (++node.id < table->node_limit) {
        if (table->bindings[node.id])
            return node;
    }
    return NO_NODE;
}

/* A counting sort: `first_use` holds each symbol's count, then its end, and at last its start. */
static void list_uses(ptx_symbols *table)
{
    const size_t count = table->symbols.count;
    uint32_t *first = table->first_use = ARENA_ARRAY(table->memory, uint32_t, count + 1);
    use_list found = {0};

    for (ptx_node node = table->module->root; node.id; node = next_bound_node(table, node))
        find_uses_at(table, &found, node);
    for (size_t id = 1; id <= count; id++)
        first[id] += first[id - 1];
    table->uses = ARENA_ARRAY(table->memory, ptx_node, (size_t)first[count] + 1);
    while (found.count > 0) {
        const use last = VECTOR_POP(&found);
        const uint32_t range = table->symbols.items[last.symbol].declared->range;

        table->uses[--first[last.symbol]] = last.node;
        if (range)
            table->uses[--first[range]] = last.node;
    }
    arena_release(found.items);
}

static void index_name(ptx_symbols *table, uint32_t id)
{
    const symbol_entry *symbol = &table->symbols.items[id];
    const symbol_facts *declared = symbol->declared;

    if (declared->function && !declared->definition.id)
        return;

    uint32_t *first =
        map_slot(table->memory, &table->by_name, map_pair(declared->function, symbol->name));
    const symbol_entry *known = symbol_at(table, *first);

    if (!known || symbol_is_range(table, known) || known->declared->kind == PTX_SYMBOL_DATA_LABEL)
        *first = id;
}

void resolve_uses(ptx_symbols *table)
{
    list_uses(table);
    map_reserve(table->memory, &table->by_name, table->symbols.count);
    for (uint32_t id = 1; id < table->symbols.count; id++)
        index_name(table, id);
}
