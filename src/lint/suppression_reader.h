/* Reads the `ptx-lint:` comments of a module. */
#ifndef PTX_LINT_SUPPRESSION_READER_H
#define PTX_LINT_SUPPRESSION_READER_H

#include "lint/suppression.h"

/* Adds a warning to `list` for each such comment that it cannot understand. */
lint_suppressions lint_read_suppressions(arena *memory, const ptx_module *module,
                                         ptx_diagnostics *list);

#endif
