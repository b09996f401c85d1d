/* The addresses of a module's functions. They are those of its relocated image, so a debugger can
 * tell what a pointer to a function means. */
#ifndef PTX_EXEC_MODULE_ADDRESSES_H
#define PTX_EXEC_MODULE_ADDRESSES_H

#include "exec/module/module.h"

void exec_place_functions(ptx_run_module *module);

#endif
