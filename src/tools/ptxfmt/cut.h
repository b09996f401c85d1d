/* Cutting a module down, for --strip-debug and --only. */
#ifndef PTXFMT_CUT_H
#define PTXFMT_CUT_H

#include "tools/common/input.h"

/* `only` may be NULL. It names one function, as PTX or its source spells it. */
exit_status cut_down(const input *file, bool strip_debug, const char *only, FILE *errors);

#endif
