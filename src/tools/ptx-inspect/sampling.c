#include "tools/ptx-inspect/sampling.h"

static const char *name_at(size_t index)
{
    return ptx_counter_name(ptx_counter_at(index));
}

static const char *unit_at(size_t index)
{
    return ptx_counter_unit_name(ptx_counter_unit_of(ptx_counter_at(index)));
}

static const char *nearest_name(const char *word)
{
    const ptx_counter *near = ptx_counter_nearest(word);

    return near ? ptx_counter_name(near) : NULL;
}

const counter_set tool_counters = {ptx_counter_count,
                                   name_at,
                                   unit_at,
                                   nearest_name,
                                   .report_format = "ptx-stats",
                                   .baseline_format = "ptx-baseline",
                                   .list_command = "ptx-inspect counters",
                                   .baseline_command = "ptx-inspect stats --format=baseline"};

void counts_read(const ptx_counter_session *session, uint64_t *counts)
{
    const size_t count = ptx_counter_session_copy(session, counts, counter_count());

    for (size_t index = 0; index < count; index++)
        counts[index] = counts[index] < INT64_MAX ? counts[index] : INT64_MAX;
}

ptx_status counts_of_function(ptx_counter_session *session, ptx_node function, uint64_t *counts)
{
    ptx_counter_session_reset(session);
    const ptx_status status = function.id ? ptx_counter_session_sample(session, function) : PTX_OK;
    counts_read(session, counts);
    return status;
}
