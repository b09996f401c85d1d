/* `mbarrier`, and `cp.async.mbarrier.arrive`. */
#ifndef PTX_EXEC_INSTRUCTIONS_ASYNC_MBARRIERS_H
#define PTX_EXEC_INSTRUCTIONS_ASYNC_MBARRIERS_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_mbarrier(const ir_form *form);

#endif
