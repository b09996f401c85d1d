/* Checking one instruction against the description. */
#ifndef PTX_CHECK_INSTRUCTION_INSTRUCTION_H
#define PTX_CHECK_INSTRUCTION_INSTRUCTION_H

#include "check/context.h"
#include "ir/decoder.h"

/* Reports at most one error. Unless `operands_are_valid`, as check_operand_syntax() tells,
 * it looks only at the opcode and the modifiers. */
void check_against_forms(check_context *checker, ptx_node instruction, bool operands_are_valid);

/* The `.cta_group` that the first `tcgen05` instruction of a function chose for the others. */
typedef struct cta_group_choice {
    const symbol_entry *function;
    ptx_node first;
    bool is_pair;
    bool is_reported;
} cta_group_choice;

typedef struct instruction_check {
    check_context *checker;
    ptx_node node;
    sema_operands operands;
    cta_group_choice *cta_group;
} instruction_check;

/* A hook checks what the description cannot say. It runs last, when all else about the instruction
 * is right, and reports with check_error(). `hook NAME` in the description declares one. */
#define X(name) void check_hook_##name(const instruction_check *instruction);
ISA_HOOKS(X)
#undef X

#endif
