/* The `ptx-lint:` comments of a module. */
#ifndef PTX_LINT_SUPPRESSION_H
#define PTX_LINT_SUPPRESSION_H

#include "lint/catalog.h"

typedef struct lint_suppressions {
    lint_mask in_file;
    map by_line; /* a line to 1 + an index in `masks` */
    VECTOR(lint_mask) masks;
} lint_suppressions;

/* Adds a warning to `list` for each such comment that it cannot understand. */
lint_suppressions lint_read_suppressions(arena *memory, const ptx_module *module,
                                         ptx_diagnostics *list);

/* The rules that are off on the line that holds `offset`. */
lint_mask lint_suppressed_at(const lint_suppressions *suppressions, const ptx_module *module,
                             uint32_t offset);

/* The same where the node starts, and where its statement starts and ends. */
lint_mask lint_suppressed_for(const lint_suppressions *suppressions, const ptx_module *module,
                              ptx_node node);

#endif
