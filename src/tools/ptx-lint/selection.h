/* Choosing which faults of a file to show. That depends on the files before it, so they take turns.
 */
#ifndef PTX_LINT_SELECTION_H
#define PTX_LINT_SELECTION_H

#include "tools/ptx-lint/examine.h"

/* Start one with its first two members. */
typedef struct selection {
    size_t max_errors; /* for a file; 0 for no cap */
    baseline *known;   /* or NULL */
    hash_table seen;   /* the keys of the faults of earlier files */
} selection;

/* Leaves out the faults that an earlier file or the baseline has, and the checker's errors past the
 * cap. The result points into `done`, and its `findings` are to free(). */
file_report select_findings(selection *choice, const examination *done);

#endif
