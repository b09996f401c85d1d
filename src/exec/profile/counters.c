#include "exec/profile/counters.h"

#include <string.h>

#include "support/suggest.h"

#define UNIT_INSTRUCTIONS "instructions"
#define UNIT_LAUNCHES "launches"
#define UNIT_THREADS "threads"
#define UNIT_ACCESSES "accesses"
#define UNIT_SECTORS "sectors"
#define UNIT_PASSES "passes"
#define UNIT_BYTES "bytes"

static const ptx_run_counter counters[PROFILE_COUNTER_COUNT] = {
#define COUNTER(id, name, unit, description) {name, UNIT_##unit, description, COUNTER_##id},
#include "inspect/counters/instructions.def"
#undef COUNTER
#define COUNTER(id, name, unit, description)                                                       \
    {name, UNIT_##unit, description, INSTRUCTION_COUNTER_COUNT + RUN_##id},
#include "exec/profile/counters.def"
#undef COUNTER
};

size_t ptx_run_counter_count(void)
{
    return PROFILE_COUNTER_COUNT;
}

const ptx_run_counter *ptx_run_counter_at(size_t index)
{
    return index < PROFILE_COUNTER_COUNT ? &counters[index] : NULL;
}

const ptx_run_counter *ptx_run_counter_find(const char *name)
{
    for (size_t index = 0; index < PROFILE_COUNTER_COUNT; index++) {
        if (strcmp(counters[index].name, name) == 0)
            return &counters[index];
    }
    return NULL;
}

const ptx_run_counter *ptx_run_counter_nearest(const char *word)
{
    suggestion search = suggestion_for(word, strlen(word));
    const ptx_run_counter *exact = ptx_run_counter_find(word), *near = NULL;

    for (size_t index = 0; index < PROFILE_COUNTER_COUNT && !exact; index++) {
        if (suggestion_offer(&search, counters[index].name))
            near = &counters[index];
    }
    return exact ? exact : near;
}
