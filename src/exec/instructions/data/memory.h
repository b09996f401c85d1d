/* Loads, stores and cache control. */
#ifndef PTX_EXEC_INSTRUCTIONS_DATA_MEMORY_H
#define PTX_EXEC_INSTRUCTIONS_DATA_MEMORY_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_memory(const ir_form *form);

#endif
