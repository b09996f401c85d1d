/* A module's global and constant variables. */
#ifndef PTX_EXEC_MODULE_VARIABLES_H
#define PTX_EXEC_MODULE_VARIABLES_H

#include "exec/module/module.h"

/* Allocates and initialises them. Fails through the module's arena. */
void exec_load_variables(ptx_run_module *module);

/* Also after a failure of that. */
void exec_release_variables(ptx_run_module *module);

#endif
