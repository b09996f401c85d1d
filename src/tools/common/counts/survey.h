/* The counts of all functions, and the limits that hold for each. */
#ifndef TOOLS_COUNTS_SURVEY_H
#define TOOLS_COUNTS_SURVEY_H

#include "tools/common/counts/limit.h"
#include "tools/common/counts/record.h"

/* A limit that holds for a function. */
typedef struct check {
    const limit *rule;
    const char *gap; /* why the function may have more than was counted, or NULL */
    const struct check *next;
} check;

typedef struct survey {
    const gate_request *asked;
    list memory; /* owns the items of the other lists, and all that they point to */
    list limits, functions;
    bool names_modules; /* tables say which module a function is in */
    bool *is_matched;   /* by limit: whether it has no pattern, or one that a function matches */
} survey;

/* How a pattern comes to cover a function. No pattern covers all of them, as INCLUDED. */
typedef enum coverage {
    NOT_COVERED,
    INCLUDED, /* as what a named function calls */
    NAMED
} coverage;

/* Why a function may have more than was counted for a limit, or NULL. */
typedef const char *gap_fn(void *context, const limit *rule);

/* A survey with the limits, and no function yet. Exits on a mistake. */
survey survey_open(const gate_request *asked);

void survey_free(survey *build);

bool is_named_by(survey *build, function_record *record, const char *pattern);

/* Gives the function its checks. `coverages[i * stride]` is how limit i covers it. */
void add_checks(survey *build, function_record *record, const uint8_t *coverages, size_t stride,
                gap_fn *find_gap, void *context);

#endif
