/* The counters that a tool deals in: the static ones of ptx-inspect, or those of a run. The code of
 * this folder serves either, and knows a counter by its index. */
#ifndef TOOLS_COUNTS_COUNTER_SET_H
#define TOOLS_COUNTS_COUNTER_SET_H

#include <string.h>

typedef struct counter_set {
    size_t (*count)(void);
    const char *(*name)(size_t index);
    const char *(*unit)(size_t index);
    const char *(*nearest)(const char *word); /* the name that it is a slip for, or NULL */

    const char *report_format, *baseline_format; /* the "format" of its two kinds of JSON */
    const char *list_command, *baseline_command; /* for messages */
} counter_set;

/* Each tool that uses this folder defines this. */
extern const counter_set tool_counters;

static inline size_t counter_count(void)
{
    return tool_counters.count();
}

static inline const char *counter_name(size_t index)
{
    return tool_counters.name(index);
}

/* counter_count() if none has the name. */
static inline size_t counter_index(const char *name)
{
    size_t index = 0;

    while (index < counter_count() && strcmp(counter_name(index), name) != 0)
        index++;
    return index;
}

#endif
