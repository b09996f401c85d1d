/* --baseline: the findings of an earlier JSON report. Each of them excuses one fault that says the
 * same, in the same file and function, on whatever line. */
#ifndef PTX_LINT_BASELINE_H
#define PTX_LINT_BASELINE_H

#include "tools/common/report/finding.h"

typedef struct baseline baseline;

enum {
    MAX_SCOPES = 6
};

/* What a finding is looked up by. */
typedef struct baseline_query {
    /* Its gist, with each way in which a report may name its file and function. */
    hash scopes[MAX_SCOPES];
    size_t scope_count;
    size_t places; /* with more than the report's finding has, it is new */
    /* These only choose among faults that are alike, so that the new one is the one shown. */
    hash message;
    uint32_t line, line_hash;
} baseline_query;

/* Exits with EXIT_TROUBLE if the file is not a report. */
baseline *baseline_read(const char *path);

baseline_query baseline_query_for(const finding *found);

/* Whether the report has such a finding, used up or not. Any thread may ask at any time. */
bool baseline_has(const baseline *known, const baseline_query *query);

/* Sets `is_known[i]` for each query that uses up a finding of the report. */
void baseline_match(baseline *known, const baseline_query *const *queries, size_t count,
                    bool *is_known);

/* Accepts NULL. */
void baseline_free(baseline *known);

#endif
