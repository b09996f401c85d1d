/* All that the executor can run. */
#ifndef PTX_EXEC_INSTRUCTIONS_FAMILIES_H
#define PTX_EXEC_INSTRUCTIONS_FAMILIES_H

#include "exec/instructions/binding.h"

/* Its routine is NULL if no family runs the form. */
exec_binding exec_bind(const ir_form *form);

#endif
