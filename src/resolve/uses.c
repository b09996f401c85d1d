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

/* In the order of the text. The parser makes names in that order, so until the first edit there is
 * no need to follow links, or to look at a node that has no binding. */
ALL_INLINED static use_list find_uses(ptx_symbols *table)
{
    const uint32_t *const bindings = table->bindings, limit = table->node_limit;
    use_list found = {0};

    VECTOR_RESERVE(table->memory, &found, limit / 2);
    if (table->revision > 0) {
        FOR_EACH_DESCENDANT(node, table->module, table->module->root)
            find_uses_at(table, &found, node);
        return found;
    }
    for (ptx_node node = table->module->root; node.id < limit; node.id++) {
        if (bindings[node.id])
            find_uses_at(table, &found, node);
    }
    return found;
}

/* Turns counts into the ends of their runs. Filling the runs backward then leaves their starts. */
static void accumulate(uint32_t *counts, size_t last)
{
    for (size_t index = 1; index <= last; index++)
        counts[index] += counts[index - 1];
}

/* A counting sort: `first_use` holds each symbol's count, then its end, and at last its start. */
static void list_uses(ptx_symbols *table)
{
    const size_t count = table->symbols.count;
    uint32_t *first = table->first_use = ARENA_ARRAY(table->memory, uint32_t, count + 1);
    use_list found = find_uses(table);

    accumulate(first, count);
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

static bool is_indexed(const symbol_entry *symbol)
{
    return !symbol->declared->function || symbol->declared->definition.id;
}

/* Two stable counting sorts leave the symbols of each name in the order of their functions. */
void index_names(ptx_symbols *table)
{
    const symbol_entry *const symbols = table->symbols.items;
    const uint32_t count = (uint32_t)table->symbols.count;
    const uint32_t names = (uint32_t)atom_limit(&table->module->atoms);
    arena *scratch = arena_child(table->memory);
    uint32_t *ids = ARENA_ARRAY(table->memory, uint32_t, count);
    uint32_t *name_starts = ARENA_ARRAY(table->memory, uint32_t, (size_t)names + 1);
    uint32_t *by_function = ARENA_ARRAY(scratch, uint32_t, count);
    /* Until the second sort fills it, `ids` has room for the first one's counts. */
    uint32_t *function_starts = ids;

    for (uint32_t id = 1; id < count; id++) {
        const bool counts = is_indexed(&symbols[id]);

        function_starts[symbols[id].declared->function] += counts;
        name_starts[symbols[id].name] += counts;
    }
    accumulate(function_starts, count - 1);
    accumulate(name_starts, names);
    for (uint32_t id = count; id-- > 1;) {
        if (is_indexed(&symbols[id]))
            by_function[--function_starts[symbols[id].declared->function]] = id;
    }
    for (uint32_t at = name_starts[names]; at-- > 0;)
        ids[--name_starts[symbols[by_function[at]].name]] = by_function[at];
    table->by_name = (digraph){names, name_starts, ids};
    arena_free(scratch);
}

void resolve_uses(ptx_symbols *table)
{
    list_uses(table);
    index_names(table);
}

uint32_t first_symbol_named(const ptx_symbols *table, uint32_t function, atom name)
{
    if (name >= table->by_name.count)
        return 0;

    const symbol_entry *const symbols = table->symbols.items;
    const uint32_t *const ids = graph_targets(&table->by_name, name);
    const uint32_t count = graph_degree(&table->by_name, name);
    uint32_t low = 0, found = 0;

    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;

        if (symbols[ids[middle]].declared->function < function)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && symbols[ids[low]].declared->function == function; low++) {
        found = ids[low];
        if (!symbol_is_range(table, &symbols[found]) &&
            symbols[found].declared->kind != PTX_SYMBOL_DATA_LABEL)
            break;
    }
    return found;
}
