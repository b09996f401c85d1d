/* The format of Valgrind's manual, "Callgrind Format Specification". */
#ifndef PTX_RUN_PROFILE_CALLGRIND_H
#define PTX_RUN_PROFILE_CALLGRIND_H

#include "tools/ptx-run/profile/collection.h"

/* Each function must have its own lines. `subject` is the program, or the file of the kernel. */
void write_callgrind(FILE *out, const collection *all, const char *subject);

#endif
