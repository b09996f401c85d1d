/* `wmma.load` and `wmma.store`. */
#ifndef PTX_EXEC_INSTRUCTIONS_MATRIX_WMMA_MEMORY_H
#define PTX_EXEC_INSTRUCTIONS_MATRIX_WMMA_MEMORY_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_wmma_memory(const ir_form *form);

#endif
