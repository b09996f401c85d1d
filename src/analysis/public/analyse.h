/* What the three constructors of <ptx/flow.h> share. */
#ifndef PTX_ANALYSIS_PUBLIC_ANALYSE_H
#define PTX_ANALYSIS_PUBLIC_ANALYSE_H

#include <ptx/flow.h>

#include "ir/public/code.h"

/* Makes an analysis in `function->memory`. */
typedef void *analysis_maker(ir_function *function, const ptx_code *code);

/* Calls `make` with a copy of the function that has an arena of its own, so that freeing that arena
 * drops the analysis and keeps the code. NULL on failure. */
void *analyse(ptx_code *code, analysis_maker *make, ptx_status *status);

#endif
