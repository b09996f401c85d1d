/* Where a function keeps its registers, constants and variables. */
#ifndef PTX_EXEC_COMPILE_SLOTS_H
#define PTX_EXEC_COMPILE_SLOTS_H

#include "exec/compile/lowering.h"

/* Places the registers, variables and parameters. */
void exec_lay_out_frame(exec_lowering *lowering);

exec_slot exec_constant_slot(exec_lowering *lowering, exec_cell cell, uint64_t value);

/* A slot that lasts for the present instruction. */
exec_slot exec_temporary_slot(exec_lowering *lowering, exec_cell cell);

#endif
