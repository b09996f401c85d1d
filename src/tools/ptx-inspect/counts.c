#include "tools/ptx-inspect/counts.h"

#include <inttypes.h>

enum {
    NAME_WIDTH = 24,
    VALUE_WIDTH = 7
};

uint64_t *counts_new(void)
{
    return cli_allocated(calloc(ptx_counter_count(), sizeof(uint64_t)));
}

void counts_read(const ptx_counter_session *session, uint64_t *counts)
{
    const size_t count = ptx_counter_session_copy(session, counts, ptx_counter_count());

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

static bool has_moved(uint64_t before, uint64_t after)
{
    return before != after && before != UNKNOWN_COUNT;
}

bool counts_differ(const uint64_t *before, const uint64_t *after)
{
    for (size_t index = 0; index < ptx_counter_count(); index++) {
        if (has_moved(before[index], after[index]))
            return true;
    }
    return false;
}

static int dots_in(const char *name)
{
    int dots = 0;

    for (; *name; name++)
        dots += *name == '.';
    return dots;
}

/* Only counts of instructions are divided into shares. */
static int depth_of(const ptx_counter *counter)
{
    return ptx_counter_unit_of(counter) == PTX_UNIT_INSTRUCTIONS
               ? dots_in(ptx_counter_name(counter))
               : 0;
}

void counts_write(const uint64_t *counts)
{
    for (size_t index = 0; index < ptx_counter_count(); index++) {
        const ptx_counter *counter = ptx_counter_at(index);
        const int indent = 2 * depth_of(counter);

        if (counts[index] > 0 || indent == 0)
            printf("  %*s%-*s %*" PRIu64 "%s\n", indent, "", NAME_WIDTH - indent,
                   ptx_counter_name(counter), VALUE_WIDTH, counts[index],
                   ptx_counter_unit_of(counter) == PTX_UNIT_BYTES ? " bytes" : "");
    }
}

void counts_write_changes(const char *prefix, const uint64_t *before, const uint64_t *after)
{
    for (size_t index = 0; index < ptx_counter_count(); index++) {
        if (!has_moved(before[index], after[index]))
            continue;
        const int64_t change = (int64_t)after[index] - (int64_t)before[index];

        printf("%s%-*s %*" PRIu64 " -> %-*" PRIu64 " %+*" PRId64, prefix, NAME_WIDTH,
               ptx_counter_name(ptx_counter_at(index)), VALUE_WIDTH, before[index], VALUE_WIDTH,
               after[index], VALUE_WIDTH, change);
        if (before[index] > 0)
            printf("  (%+.1f%%)", 100 * (double)change / (double)before[index]);
        putchar('\n');
    }
}

json_t *counts_to_json(const uint64_t *counts, bool with_zeroes)
{
    json_t *object = cli_allocated(json_object());

    for (size_t index = 0; index < ptx_counter_count(); index++) {
        if (counts[index] != UNKNOWN_COUNT && (with_zeroes || counts[index] > 0))
            json_put(object, ptx_counter_name(ptx_counter_at(index)),
                     json_integer((json_int_t)counts[index]));
    }
    return object;
}
