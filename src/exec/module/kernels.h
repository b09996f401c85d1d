/* What each kernel of a module takes: parameters, functions and shared memory. */
#ifndef PTX_EXEC_MODULE_KERNELS_H
#define PTX_EXEC_MODULE_KERNELS_H

#include "exec/module/module.h"

/* Fills `declared_in` and `kernels`. Fails through the module's arena. */
void exec_load_kernels(ptx_run_module *module);

#endif
