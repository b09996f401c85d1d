/* `ldmatrix`, `stmatrix` and `movmatrix`. */
#ifndef PTX_EXEC_INSTRUCTIONS_MATRIX_TILES_H
#define PTX_EXEC_INSTRUCTIONS_MATRIX_TILES_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_tile(const ir_form *form);

#endif
