/* `mma` and `wmma.mma`. */
#ifndef PTX_EXEC_INSTRUCTIONS_MATRIX_MMA_H
#define PTX_EXEC_INSTRUCTIONS_MATRIX_MMA_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_mma(const ir_form *form);

#endif
