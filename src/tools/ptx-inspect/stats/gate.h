/* Holding a build to its limits. What could not be checked does not pass. */
#ifndef PTX_INSPECT_STATS_GATE_H
#define PTX_INSPECT_STATS_GATE_H

#include "tools/ptx-inspect/stats/baseline.h"
#include "tools/ptx-inspect/stats/survey.h"

typedef struct finding {
    const function_record *function;
    const limit *rule;
    const char *obstacle; /* why the limit could not be checked; NULL if it is exceeded: */
    uint64_t value, ceiling;
} finding;

/* Why a limit would check nothing, for the first that is so; else NULL. `earlier` is NULL without a
 * baseline, and has been paired with the build. To free(). */
char *gate_find_idle_limit(const survey *build, const baseline *earlier);

/* Adds to `findings`. The build owns them. */
void gate_judge(survey *build, list *findings);

#endif
