/* Counting every function of a build, and finding which limits hold for each. */
#ifndef PTX_INSPECT_STATS_SURVEY_H
#define PTX_INSPECT_STATS_SURVEY_H

#include "tools/ptx-inspect/stats/limit.h"
#include "tools/ptx-inspect/stats/record.h"

/* A limit that holds for a function. */
typedef struct check {
    const limit *rule;
    const char *gap; /* why the function may have more than was counted, or NULL */
    const struct check *next;
} check;

typedef struct survey {
    const request *asked;
    list memory; /* owns the items of the other lists, and all that they point to */
    list limits, functions;
    size_t module_count;
    bool *is_matched; /* by limit: whether it has no pattern, or one that a function matches */
} survey;

/* Reads the modules that were asked for, once `limits` is filled. */
exit_status survey_build(survey *build);

#endif
