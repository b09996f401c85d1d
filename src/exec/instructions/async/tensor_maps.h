/* `tensormap`. */
#ifndef PTX_EXEC_INSTRUCTIONS_ASYNC_TENSOR_MAPS_H
#define PTX_EXEC_INSTRUCTIONS_ASYNC_TENSOR_MAPS_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_tensor_map(const ir_form *form);

#endif
