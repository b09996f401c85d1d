/* Where a module's `ptx-lint:` comments turn rules off. */
#ifndef PTX_LINT_SUPPRESSION_H
#define PTX_LINT_SUPPRESSION_H

#include "ast/node.h"
#include "lint/mask.h"

typedef struct lint_suppressions {
    lint_mask in_file;
    map by_line; /* a line to 1 + an index in `masks` */
    VECTOR(lint_mask) masks;
} lint_suppressions;

/* The rules that are off on a line. */
lint_mask lint_suppressed_on(const lint_suppressions *suppressions, uint32_t line);

/* The same on the line that holds `offset`. */
lint_mask lint_suppressed_at(const lint_suppressions *suppressions, const ptx_module *module,
                             uint32_t offset);

/* The same where the node starts, and where its statement starts and ends. */
lint_mask lint_suppressed_for(const lint_suppressions *suppressions, const ptx_module *module,
                              ptx_node node);

#endif
