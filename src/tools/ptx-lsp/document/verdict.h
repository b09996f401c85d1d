/* What ptx-lint would say of a text, under the nearest `.ptx-lint`. */
#ifndef PTX_LSP_VERDICT_H
#define PTX_LSP_VERDICT_H

#include "tools/common/report/finding.h"

typedef struct verdict {
    finding *findings;
    size_t count;
    size_t unlisted; /* how many more there are than an editor is given */
    char *trouble;   /* why the settings or the check failed, or "" */
    checked_module module;
    source_set sources;
} verdict;

/* `path` is NULL for a text that is no file. Else it must outlive the result. */
verdict *verdict_of(const input *file, const char *path);

/* Accepts NULL. */
void verdict_free(verdict *made);

#endif
