/* Branches, the stack, and the instructions that compute nothing. */
#ifndef PTX_EXEC_INSTRUCTIONS_FLOW_CONTROL_H
#define PTX_EXEC_INSTRUCTIONS_FLOW_CONTROL_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_control(const ir_form *form);

#endif
