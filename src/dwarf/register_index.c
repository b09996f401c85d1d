#include "dwarf/register_index.h"

#include <string.h>

#include "resolve/literal.h"

/* DWARF has no blocks of PTX, so of two with one name the first counts, or the longer range. */
register_index register_index_new(arena *memory, const ptx_symbols *symbols)
{
    register_index index = {.symbols = symbols};

    for (size_t at = 0; at < symbols->variables.count; at++) {
        const uint32_t id = symbols->variables.items[at];
        const symbol_entry *symbol = symbol_at(symbols, id);
        const uint32_t range = symbol->declared->range;
        if (!symbol_is_register(symbol))
            continue;
        uint32_t *known = map_slot(memory, range ? &index.ranges : &index.plain,
                                   map_pair(symbol->declared->function, symbol->name));
        if (*known == 0 || symbol->index > symbol_at(symbols, *known)->index)
            *known = id;
    }
    return index;
}

static const symbol_entry *find_in(const register_index *index, const map *table, uint32_t function,
                                   const char *name, size_t length)
{
    const atom spelling = atom_find(&index->symbols->module->atoms, name, length);
    const uint32_t own = map_get(table, map_pair(function, spelling));

    return symbol_at(index->symbols, own ? own : map_get(table, map_pair(0, spelling)));
}

const symbol_entry *register_index_find(const register_index *index, uint32_t function,
                                        const char *name)
{
    const size_t length = strlen(name);
    size_t stem = length;
    uint64_t number = 0;

    while (stem > 0 && is_digit(name[stem - 1]))
        stem--;
    for (size_t at = stem; at < length && number <= UINT32_MAX; at++)
        number = number * 10 + (uint64_t)(name[at] - '0');

    const symbol_entry *range = find_in(index, &index->ranges, function, name, stem);
    return range && stem < length && number < range->index
               ? range
               : find_in(index, &index->plain, function, name, length);
}
