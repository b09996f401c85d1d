/* A kernel's counts for each line. */
#ifndef PTX_RUN_PROFILE_LINES_H
#define PTX_RUN_PROFILE_LINES_H

#include "tools/ptx-run/profile/collection.h"

/* The source with counts and bars: all of it, or the lines that lead in some column. */
void write_annotated_source(FILE *out, const profiled_function *kernel, bool is_whole);

void write_line_costs_json(FILE *out, const profiled_function *kernel);

#endif
