/* Checking one input by itself, which any thread may do. */
#ifndef PTX_LINT_EXAMINE_H
#define PTX_LINT_EXAMINE_H

#include "tools/ptx-lint/baseline.h"
#include "tools/ptx-lint/identity.h"
#include "tools/ptx-lint/options.h"

/* The first finding of a fault. */
typedef struct fault {
    finding first;
    identity same_as;
    baseline_query query; /* if there is a baseline */
} fault;

typedef struct examination {
    const char *path;   /* to show */
    exit_status status; /* other than EXIT_CLEAN if some of the input could not be checked */
    char *trouble;      /* the messages that say why, one a line */
    fault *faults;      /* neither suppressed nor excluded */
    size_t fault_count;
    size_t errors_counted; /* that the library did not keep */
    /* What the findings point into. */
    checked_module **modules;
    size_t module_count;
    source_set sources;
} examination;

/* `known` may be NULL. Trouble is also reported to `errors`. */
examination examine(const char *path, const lint_options *options, const settings *chosen,
                    const baseline *known, FILE *errors);

void examination_free(examination *done);

#endif
