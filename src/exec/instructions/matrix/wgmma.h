/* `wgmma`, and `setmaxnreg`, which is for warpgroups too. */
#ifndef PTX_EXEC_INSTRUCTIONS_MATRIX_WGMMA_H
#define PTX_EXEC_INSTRUCTIONS_MATRIX_WGMMA_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_wgmma(const ir_form *form);

#endif
