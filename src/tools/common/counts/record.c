#include "tools/common/counts/record.h"

#include <string.h>

#include "tools/common/demangle.h"

packed_counts *counts_pack(const uint64_t *counts)
{
    const size_t total = counter_count();
    size_t count = 0;

    for (size_t index = 0; index < total; index++)
        count += counts[index] > 0;
    packed_counts *packed = cli_allocated(malloc(sizeof *packed + count * sizeof *packed->items));
    packed->count = 0;
    for (size_t index = 0; index < total; index++) {
        if (counts[index] > 0)
            packed->items[packed->count++] = (struct packed_count){index, counts[index]};
    }
    return packed;
}

void counts_unpack(const packed_counts *packed, uint64_t *counts)
{
    memset(counts, 0, counter_count() * sizeof *counts);
    for (size_t at = 0; at < packed->count; at++)
        counts[packed->items[at].index] = packed->items[at].value;
}

uint64_t packed_count_at(const packed_counts *packed, size_t index)
{
    for (size_t at = 0; at < packed->count; at++) {
        if (packed->items[at].index == index)
            return packed->items[at].value;
    }
    return 0;
}

function_record *record_add(list *functions, list *memory, const char *name, bool is_kernel)
{
    function_record *record = list_add(functions, list_add(memory, calloc(1, sizeof *record)));

    record->name = remember(memory, name);
    record->stable_name = list_add(memory, stable_name(name));
    record->is_kernel = is_kernel;
    return record;
}

const char *remember(list *memory, const char *text)
{
    return text ? list_add(memory, strdup(text)) : NULL;
}
