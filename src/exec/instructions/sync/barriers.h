/* Barriers of a block or a warp, and fences. */
#ifndef PTX_EXEC_INSTRUCTIONS_SYNC_BARRIERS_H
#define PTX_EXEC_INSTRUCTIONS_SYNC_BARRIERS_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_barrier(const ir_form *form);

#endif
