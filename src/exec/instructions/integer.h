/* Integer arithmetic. */
#ifndef PTX_EXEC_INSTRUCTIONS_INTEGER_H
#define PTX_EXEC_INSTRUCTIONS_INTEGER_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_integer(const ir_form *form);

#endif
