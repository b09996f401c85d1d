/* The values of all counters, by index, and how reports show them. */
#ifndef PTX_INSPECT_COUNTS_H
#define PTX_INSPECT_COUNTS_H

#include "tools/common/json.h"

/* Stands for a counter that a baseline from an earlier release lacks. */
#define UNKNOWN_COUNT UINT64_MAX

/* Zeroes, to free(). */
uint64_t *counts_new(void);

/* Copies the session's results, each cut to what JSON can hold. */
void counts_read(const ptx_counter_session *session, uint64_t *counts);

/* Resets the session and measures a function. The none node gives zeroes. */
ptx_status counts_of_function(ptx_counter_session *session, ptx_node function, uint64_t *counts);

bool counts_differ(const uint64_t *before, const uint64_t *after);

/* A row for each counter, but for the shares of others that are 0. */
void counts_write(const uint64_t *counts);

/* A row for each counter that moved, after `prefix`. */
void counts_write_changes(const char *prefix, const uint64_t *before, const uint64_t *after);

json_t *counts_to_json(const uint64_t *counts, bool with_zeroes);

#endif
