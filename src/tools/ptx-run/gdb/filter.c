#include "tools/ptx-run/gdb/filter.h"

#include <stdlib.h>
#include <string.h>

#include "tools/ptx-run/gdb/framing.h"

enum {
    AXES = 3
};

static bool take_index(const char **text, uint32_t *index)
{
    char *end;

    if (**text < '0' || **text > '9')
        return false;

    const unsigned long long number = strtoull(*text, &end, 10);

    *text = end;
    *index = (uint32_t)number;
    return number <= UINT32_MAX;
}

static bool take_range(const char **text, axis_range *range)
{
    *text += strspn(*text, " (");
    if (take_prefix(text, "*"))
        return true;
    range->is_set = take_index(text, &range->first);
    range->last = range->first;
    return range->is_set && (!take_prefix(text, "-") || take_index(text, &range->last)) &&
           range->first <= range->last;
}

static bool take_ranges(const char **text, axis_range *ranges)
{
    for (size_t axis = 0; axis < AXES && take_range(text, &ranges[axis]); axis++) {
        if (!take_prefix(text, ",")) {
            *text += strspn(*text, ") ");
            return true;
        }
    }
    return false;
}

bool filter_read(thread_filter *filter, const char *text)
{
    thread_filter read = {0};

    while (*text && strcmp(text, "off") != 0) {
        axis_range *ranges = take_prefix(&text, "block ")    ? read.block
                             : take_prefix(&text, "thread ") ? read.thread
                                                             : NULL;

        if (!ranges || !take_ranges(&text, ranges))
            return false;
    }
    *filter = read;
    return true;
}

static void write_ranges(const char *word, const axis_range *ranges, FILE *out)
{
    fputs(word, out);
    for (const axis_range *range = ranges; range < ranges + AXES; range++) {
        fputc(range == ranges ? '(' : ',', out);
        if (!range->is_set)
            fputc('*', out);
        else if (range->first == range->last)
            fprintf(out, "%u", range->first);
        else
            fprintf(out, "%u-%u", range->first, range->last);
    }
    fputc(')', out);
}

void filter_write(const thread_filter *filter, FILE *out)
{
    write_ranges("block ", filter->block, out);
    write_ranges(" thread ", filter->thread, out);
}

static bool is_within(const axis_range *ranges, ptx_run_dim3 position)
{
    const uint32_t along[AXES] = {position.x, position.y, position.z};

    for (size_t axis = 0; axis < AXES; axis++) {
        if (ranges[axis].is_set &&
            (along[axis] < ranges[axis].first || along[axis] > ranges[axis].last))
            return false;
    }
    return true;
}

bool filter_passes(const thread_filter *filter, ptx_run_dim3 block, ptx_run_dim3 thread)
{
    return is_within(filter->block, block) && is_within(filter->thread, thread);
}
