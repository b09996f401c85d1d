/* Showing what formatting would change. */
#ifndef PTXFMT_DIFF_H
#define PTXFMT_DIFF_H

#include "tools/common/input.h"

/* Writes a unified diff from the file's text to `text`, as the system's `diff` gives it. Returns
 * EXIT_FAULT if they differ. */
exit_status write_diff(const input *file, const char *text, size_t length, FILE *out, FILE *errors);

#endif
