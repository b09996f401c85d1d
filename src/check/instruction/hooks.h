/* A hook checks what the description cannot say. It runs last, when all else about the instruction
 * is right, and reports with check_error(). `hook NAME` in the description declares one. They are
 * defined in call.c, accelerators.c and moves.c. */
#ifndef PTX_CHECK_INSTRUCTION_HOOKS_H
#define PTX_CHECK_INSTRUCTION_HOOKS_H

#include "check/instruction/site.h"

#define X(name) void check_hook_##name(const instruction_check *instruction);
ISA_HOOKS(X)
#undef X

#endif
