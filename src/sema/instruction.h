/* Checking one instruction against the description. */
#ifndef PTX_SEMA_INSTRUCTION_H
#define PTX_SEMA_INSTRUCTION_H

#include "sema/checker.h"
#include "sema/decoder.h"

/* Reports at most one error. Unless `operands_are_valid`, as check_operand_syntax() tells,
 * it looks only at the opcode and the modifiers. */
void sema_check_instruction(sema_checker *checker, ptx_node instruction, bool operands_are_valid);

/* The `.cta_group` that the first `tcgen05` instruction of a function chose for the others. */
typedef struct sema_cta_group {
    const sema_symbol *function;
    ptx_node first;
    bool is_pair;
    bool is_reported;
} sema_cta_group;

typedef struct sema_instruction {
    sema_checker *checker;
    ptx_node node;
    sema_operands operands;
    sema_cta_group *cta_group;
} sema_instruction;

/* A hook checks what the description cannot say. It runs last, when all else about the instruction
 * is right, and reports with sema_error(). `hook NAME` in the description declares one. */
#define X(name) void sema_hook_##name(const sema_instruction *instruction);
ISA_HOOKS(X)
#undef X

#endif
