/* The counters of a run, as tools/common/counts takes them. */
#include <ptx/run.h>

#include "tools/common/counts/counter_set.h"

static const char *name_at(size_t index)
{
    return ptx_run_counter_at(index)->name;
}

static const char *unit_at(size_t index)
{
    return ptx_run_counter_at(index)->unit;
}

static const char *nearest_name(const char *word)
{
    const ptx_run_counter *near = ptx_run_counter_nearest(word);

    return near ? near->name : NULL;
}

const counter_set tool_counters = {ptx_run_counter_count,
                                   name_at,
                                   unit_at,
                                   nearest_name,
                                   .report_format = "ptx-profile",
                                   .baseline_format = "ptx-profile-baseline",
                                   .list_command = "ptx-run --list-counters",
                                   .baseline_command = "ptx-run --profile=FILE"};
