/* Makes a kernel ready to run. */
#ifndef PTX_EXEC_COMPILE_COMPILE_H
#define PTX_EXEC_COMPILE_COMPILE_H

#include "exec/machine/code.h"

/* Sets `kernel->program`, unless it is set. Fails with PTX_ERROR_MEMORY. */
ptx_status exec_compile(ptx_run_kernel *kernel);

#endif
