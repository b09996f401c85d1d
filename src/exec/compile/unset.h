/* The registers of a function that may be read before they are written. */
#ifndef PTX_EXEC_COMPILE_UNSET_H
#define PTX_EXEC_COMPILE_UNSET_H

#include "exec/machine/code.h"

void exec_find_unset_registers(arena *memory, arena *scratch, exec_function *function);

#endif
