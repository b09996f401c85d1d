/* The values of all counters, by index, and how reports show them. */
#ifndef TOOLS_COUNTS_H
#define TOOLS_COUNTS_H

#include "tools/common/counts/counter_set.h"
#include "tools/common/json.h"

/* Stands for a counter that a baseline from an earlier release lacks. */
#define UNKNOWN_COUNT UINT64_MAX

/* Zeroes, to free(). */
uint64_t *counts_new(void);

bool counts_differ(const uint64_t *before, const uint64_t *after);

/* A row for each counter, but for the shares of others that are 0. */
void counts_write(FILE *out, const uint64_t *counts);

/* A row for each counter that moved, after `prefix`. */
void counts_write_changes(FILE *out, const char *prefix, const uint64_t *before,
                          const uint64_t *after);

json_t *counts_to_json(const uint64_t *counts, bool with_zeroes);

#endif
