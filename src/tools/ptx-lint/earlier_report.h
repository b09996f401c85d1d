/* Reading what --format=json wrote, in this release or an earlier one. */
#ifndef PTX_LINT_EARLIER_REPORT_H
#define PTX_LINT_EARLIER_REPORT_H

#include <stdbool.h>

#include "tools/common/hash.h"

/* Paths are as source_path.h gives them. */
typedef struct earlier_finding {
    const char *path;
    const char *rule; /* or NULL */
    const char *message;
    uint32_t ptx_line;
    const char *source_path; /* of the outermost source line, or NULL */
    uint32_t source_line;
    hash calls; /* of all its source lines */
    /* The first release wrote none of the rest. */
    bool names_function;
    const char *function; /* or NULL */
    bool is_in_container;
    uint32_t line_hash, places;
} earlier_finding;

typedef void earlier_finding_fn(void *context, const earlier_finding *found);

/* Exits with EXIT_TROUBLE if the file is not a report. */
void earlier_report_read(const char *path, earlier_finding_fn *take, void *context);

#endif
