/* `cp.async` and its bulk forms, `st.async` and `red.async`. */
#ifndef PTX_EXEC_INSTRUCTIONS_ASYNC_COPIES_H
#define PTX_EXEC_INSTRUCTIONS_ASYNC_COPIES_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_copy(const ir_form *form);

#endif
