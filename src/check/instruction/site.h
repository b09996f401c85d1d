/* An instruction that is being checked, and one of its operands. */
#ifndef PTX_CHECK_INSTRUCTION_SITE_H
#define PTX_CHECK_INSTRUCTION_SITE_H

#include "check/context.h"
#include "ir/function.h"

/* The `.cta_group` that the first `tcgen05` instruction of a function chose for the others. */
typedef struct cta_group_choice {
    const symbol_entry *function;
    ptx_node first;
    bool is_pair;
    bool is_reported;
} cta_group_choice;

typedef struct instruction_check {
    check_context *checker;
    const ir_function *code;
    uint32_t index;
    ptx_node node;
    const isa_spelling *spelling;
    const isa_signature *signature; /* the one being tried; NULL if none has this many operands */
    const ir_operand *operands;
    size_t operand_count;
    cta_group_choice *cta_group;
} instruction_check;

typedef struct operand_check {
    const instruction_check *instruction;
    check_context *checker;
    size_t index;
    const isa_operand *operand; /* the operand's description, or that of a part */
    bool is_part;
    bool is_quiet; /* it only asks whether the operand fits, whatever the version and target */
} operand_check;

static inline operand_check operand_check_of(const instruction_check *instruction, size_t index)
{
    return (operand_check){.instruction = instruction,
                           .checker = instruction->checker,
                           .index = index,
                           .operand = &instruction->signature->operands[index]};
}

static inline bool operand_has(const operand_check *check, unsigned attributes)
{
    return isa_operand_is(check->operand, attributes);
}

/* What a name is declared as. It must be a name. */
static inline const symbol_facts *facts_of(const instruction_check *instruction,
                                           const ir_operand *name)
{
    return ir_symbol(instruction->code, name)->declared;
}

/* A name as it is written, without what stands before or after it. */
static inline const char *name_text(const check_context *checker, const ir_operand *name)
{
    return node_text(checker->module, ir_name_node(checker->module, name));
}

#endif
