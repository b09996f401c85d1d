/* The list of counters. */
#include "inspect/counters/counters.h"

#include <string.h>

#include "support/suggest.h"

struct ptx_counter {
    const char *name, *description;
    ptx_counter_unit unit;
};

static const ptx_counter counters[COUNTER_COUNT] = {
#define COUNTER(id, name, unit, description) {name, description, PTX_UNIT_##unit},
#include "inspect/counters/counters.def"
#undef COUNTER
};

size_t ptx_counter_count(void)
{
    return COUNTER_COUNT;
}

const ptx_counter *ptx_counter_at(size_t index)
{
    return index < COUNTER_COUNT ? &counters[index] : NULL;
}

const ptx_counter *ptx_counter_find(const char *name)
{
    for (size_t index = 0; index < COUNTER_COUNT; index++) {
        if (strcmp(counters[index].name, name) == 0)
            return &counters[index];
    }
    return NULL;
}

const ptx_counter *ptx_counter_nearest(const char *word)
{
    suggestion search = suggestion_for(word, strlen(word));
    const ptx_counter *exact = ptx_counter_find(word), *near = NULL;

    for (size_t index = 0; index < COUNTER_COUNT && !exact; index++) {
        if (suggestion_offer(&search, counters[index].name))
            near = &counters[index];
    }
    return exact ? exact : near;
}

size_t ptx_counter_index(const ptx_counter *counter)
{
    return (size_t)(counter - counters);
}

const char *ptx_counter_name(const ptx_counter *counter)
{
    return counter->name;
}

const char *ptx_counter_description(const ptx_counter *counter)
{
    return counter->description;
}

ptx_counter_unit ptx_counter_unit_of(const ptx_counter *counter)
{
    return counter->unit;
}

const char *ptx_counter_unit_name(ptx_counter_unit unit)
{
    static const char *const names[] = {
        [PTX_UNIT_INSTRUCTIONS] = "instructions",
        [PTX_UNIT_BLOCKS] = "blocks",
        [PTX_UNIT_LOOPS] = "loops",
        [PTX_UNIT_REGISTERS] = "registers",
        [PTX_UNIT_PREDICATES] = "predicates",
        [PTX_UNIT_BYTES] = "bytes",
    };

    return (unsigned)unit < COUNT_OF(names) ? names[unit] : NULL;
}

bool ptx_counter_is_peak(const ptx_counter *counter)
{
    return counter == &counters[COUNTER_REGISTERS_LIVE] ||
           counter == &counters[COUNTER_PREDICATES_LIVE];
}
