/* Holding a build to its limits. What could not be checked does not pass. */
#ifndef TOOLS_COUNTS_GATE_H
#define TOOLS_COUNTS_GATE_H

#include "tools/common/counts/baseline.h"
#include "tools/common/counts/survey.h"

typedef struct limit_finding {
    const function_record *function;
    const limit *rule;
    const char *obstacle; /* why the limit could not be checked; NULL if it is exceeded: */
    uint64_t value, ceiling;
} limit_finding;

/* Pairs the build with `earlier`, unless that is NULL, and adds to `findings`, which the build
 * owns. EXIT_TROUBLE after reporting a limit that would check nothing. */
exit_status gate_judge(survey *build, const baseline *earlier, list *findings);

#endif
