/* The operands of `call (results), callee, (arguments), prototype`. */
#ifndef PTX_IR_CALL_H
#define PTX_IR_CALL_H

#include "ir/function.h"

/* Each is NULL if the call lacks it. A valid call has a callee, and nothing stray. */
typedef struct ir_call {
    const ir_operand *results, *arguments; /* IR_LISTs */
    const ir_operand *callee;              /* a function, or a register with its address */
    /* With a register: a `.callprototype`, a `.calltargets` or an array of functions. */
    const ir_operand *prototype;
    const ir_operand *stray; /* the first operand that has no place in the form */
} ir_call;

/* All NULL for an instruction that is not a call. */
ir_call ir_call_of(const ir_function *code, uint32_t instruction);

/* The function that a direct call names; else NULL. */
static inline const symbol_entry *ir_direct_callee(const ir_function *code, const ir_call *call)
{
    return call->callee && call->callee->kind == IR_FUNCTION ? ir_symbol(code, call->callee) : NULL;
}

/* Whether a call is of `vprintf`, `malloc`, `free` or `__assertfail`, which the driver provides. */
bool ir_is_system_call(const ir_function *code, uint32_t instruction);

#endif
