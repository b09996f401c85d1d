/* Weak loads and stores in which all lanes touch one region. */
#ifndef PTX_EXEC_INSTRUCTIONS_DATA_SCATTERED_H
#define PTX_EXEC_INSTRUCTIONS_DATA_SCATTERED_H

#include "exec/instructions/data/transfer.h"

const exec_routine *exec_routine_for_scattered(const exec_transfer_plan *how);

#endif
