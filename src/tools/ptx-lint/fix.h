/* --fix */
#ifndef PTX_LINT_FIX_H
#define PTX_LINT_FIX_H

#include "tools/common/config/settings.h"

/* Applies the safe fixes of a PTX file's errors, and rewrites it if that changes it. Any other
 * input is left alone, and so is one that cannot be opened, which checking it then reports. */
exit_status fix_file(const char *path, const settings *chosen, FILE *errors);

#endif
