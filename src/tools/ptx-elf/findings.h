/* Showing what the library reports. */
#ifndef PTX_ELF_TOOL_FINDINGS_H
#define PTX_ELF_TOOL_FINDINGS_H

#include "tools/common/cli.h"
#include <ptx/diagnostics.h>

/* An empty list for the library to report to. */
ptx_diagnostics *findings_new(void);

/* Shows and frees the list, and returns the exit status for the call that filled it. */
exit_status findings_finish(ptx_diagnostics *list, const char *path, ptx_status status);

#endif
