/* Special registers. */
#ifndef PTX_EXEC_INSTRUCTIONS_DATA_SPECIAL_H
#define PTX_EXEC_INSTRUCTIONS_DATA_SPECIAL_H

#include "exec/instructions/binding.h"

/* For a helper op that writes the register, or a component of it from 0, to its one operand. Its
 * routine is NULL for a register that the executor lacks. */
exec_binding exec_bind_special(const isa_special *special, unsigned component);

#endif
