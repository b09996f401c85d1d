#include "tools/common/counts/counts.h"

#include <inttypes.h>

#include "tools/common/counts/output.h"

enum {
    NAME_WIDTH = 24,
    VALUE_WIDTH = 7
};

uint64_t *counts_new(void)
{
    return cli_allocated(calloc(counter_count(), sizeof(uint64_t)));
}

static bool has_moved(uint64_t before, uint64_t after)
{
    return before != after && before != UNKNOWN_COUNT;
}

bool counts_differ(const uint64_t *before, const uint64_t *after)
{
    for (size_t index = 0; index < counter_count(); index++) {
        if (has_moved(before[index], after[index]))
            return true;
    }
    return false;
}

/* A counter is a share of the one that its name extends, which comes before it. */
static int depth_of(size_t index)
{
    const char *name = counter_name(index);
    int depth = 0;

    while (index-- > 0) {
        const size_t length = strlen(counter_name(index));

        depth += strncmp(name, counter_name(index), length) == 0 && name[length] == '.';
    }
    return depth;
}

static int width_for(const uint64_t *counts)
{
    int width = VALUE_WIDTH;

    for (size_t index = 0; index < counter_count(); index++)
        width = decimal_width(counts[index]) > width ? decimal_width(counts[index]) : width;
    return width;
}

void counts_write(FILE *out, const uint64_t *counts)
{
    const int width = width_for(counts);

    for (size_t index = 0; index < counter_count(); index++) {
        const char *name = counter_name(index);
        const int indent = 2 * depth_of(index);
        const bool needs_unit =
            strcmp(tool_counters.unit(index), "bytes") == 0 && !strstr(name, "bytes");

        if (counts[index] > 0 || indent == 0)
            fprintf(out, "  %*s%-*s %*" PRIu64 "%s\n", indent, "", NAME_WIDTH - indent, name, width,
                    counts[index], needs_unit ? " bytes" : "");
    }
}

void counts_write_changes(FILE *out, const char *prefix, const uint64_t *before,
                          const uint64_t *after)
{
    const int width = width_for(after);

    for (size_t index = 0; index < counter_count(); index++) {
        if (!has_moved(before[index], after[index]))
            continue;
        const int64_t change = (int64_t)after[index] - (int64_t)before[index];

        fprintf(out, "%s%-*s %*" PRIu64 " -> %-*" PRIu64 " %+*" PRId64, prefix, NAME_WIDTH,
                counter_name(index), width, before[index], width, after[index], width, change);
        if (before[index] > 0)
            fprintf(out, "  (%+.1f%%)", 100 * (double)change / (double)before[index]);
        fputc('\n', out);
    }
}

json_t *counts_to_json(const uint64_t *counts, bool with_zeroes)
{
    json_t *object = json_object();

    for (size_t index = 0; index < counter_count(); index++) {
        if (counts[index] != UNKNOWN_COUNT && (with_zeroes || counts[index] > 0))
            json_put(object, counter_name(index), json_integer((json_int_t)counts[index]));
    }
    return object;
}
