/* Which instructions can come before or after which. */
#ifndef PTX_LINT_ORDER_H
#define PTX_LINT_ORDER_H

#include "analysis/function.h"

/* Whether it may stand for any wait, fence or access: a call, other than of the CUDA runtime's
 * `vprintf` and its like, or an instruction of a later PTX version. */
bool lint_is_opaque(const ir_function *code, uint32_t instruction);

/* Whether any instruction of the function is so. */
bool lint_has_opaque(flow_function *flow);

/* By instruction, and then for the closing brace: whether any path to it from the entry passes a
 * marked instruction first. */
const bool *lint_mark_followers(const flow_function *flow, const bool *marked);

/* Whether one of `others` is for other threads than those that run `instruction`: no path has both.
 * Kernels that give their warps roles look like this. Takes time linear in the function. */
bool lint_has_other_role(const flow_function *flow, uint32_t instruction, const index_list *others);

#endif
