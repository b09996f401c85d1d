/* `cp.async.bulk.tensor` and `cp.reduce.async.bulk.tensor`. */
#ifndef PTX_EXEC_INSTRUCTIONS_ASYNC_TENSOR_COPIES_H
#define PTX_EXEC_INSTRUCTIONS_ASYNC_TENSOR_COPIES_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_tensor_copy(const ir_form *form);

#endif
