/* The lines of a part of a diff, in the unified format. */
#ifndef PTX_INSPECT_HUNKS_H
#define PTX_INSPECT_HUNKS_H

#include "tools/common/cli.h"

void write_hunks(const ptx_diff_part *part, size_t context_lines);

#endif
