/* A decoded function: dense arrays of instructions, operands, registers and blocks. Everything is
 * named by its index in one of them. */
#ifndef PTX_IR_FUNCTION_H
#define PTX_IR_FUNCTION_H

#include "ir/operand.h"
#include "ir/program.h"
#include "support/graph.h"

typedef struct ir_instruction {
    const ir_form *form;
    ptx_node node;
    /* In the function's operands: its guard, its own operands, all their parts, and the carry flag.
     * The next instruction's start is the end. */
    uint32_t start;
    uint32_t operand_count : 30;
    uint32_t is_guarded : 1;
    uint32_t is_malformed : 1; /* an operand is IR_FAULTY, or is not or wrongly declared */
    uint32_t block;            /* once there are blocks */
} ir_instruction;

/* A statement of the body that is neither an instruction nor a block. Labels and `.loc`s in which
 * nothing can be wrong are mostly left out: the symbols have all that they say. */
typedef struct ir_statement {
    ptx_node node;
    uint32_t place; /* the instruction that follows it */
} ir_statement;

enum {
    IR_CARRY = 0 /* the register that stands for the carry flag; it has no symbol */
};

/* The instructions from `first` up to `end`. Only the last can branch, return or end the thread. */
typedef struct ir_block {
    uint32_t first, end;
} ir_block;

enum {
    IR_ENTRY = 0
};

typedef struct ir_function {
    arena *memory;
    ir_program *program;
    const symbol_entry *symbol;
    ptx_node node;

    /* In source order, through nested scopes. One more, with no form, stands for the closing brace.
     */
    ir_instruction *instructions;
    const ir_operand *operands;
    const symbol_entry *const *registers; /* those that are named, but no special ones */
    const ir_statement *statements;       /* in source order */
    uint32_t instruction_count, operand_count, register_count, statement_count;

    /* In a copy that an analysis made, a branch has the index of an instruction for its label. */
    bool branches_to_indexes;

    /* The rest is there after ir_find_blocks().
     *
     * The blocks from 1 up to `closing_brace` hold the instructions, in source order. The others
     * are empty: IR_ENTRY; `closing_brace`, where control runs off the end; `exit`, which follows
     * that and every `ret` and `exit`; and then one for each `.branchtargets` list in use. */
    const ir_block *blocks;
    uint32_t block_count;
    uint32_t closing_brace, exit;
    /* A `trap` or a call to a `.noreturn` function leads nowhere. After a guarded instruction, the
     * first successor is the next block. No edge is there twice. */
    digraph successors, predecessors;
} ir_function;

static inline const isa_spelling *ir_spelling(const ir_function *code, uint32_t instruction)
{
    return code->instructions[instruction].form->spelling;
}

/* NULL if the instruction is not described. */
static inline const isa_signature *ir_signature(const ir_function *code, uint32_t instruction)
{
    return code->instructions[instruction].form->signature;
}

/* Whether it has any of these isa_effects. */
static inline bool ir_has_effect(const ir_function *code, uint32_t instruction, unsigned effects)
{
    return isa_has_effect(ir_spelling(code, instruction), effects);
}

/* NULL if it has none. */
static inline const ir_operand *ir_guard(const ir_function *code, uint32_t instruction)
{
    const ir_instruction *at = &code->instructions[instruction];

    return at->is_guarded ? &code->operands[at->start] : NULL;
}

/* Its own operands. Its signature describes each at the same index. */
static inline const ir_operand *ir_operands(const ir_function *code, uint32_t instruction)
{
    const ir_instruction *at = &code->instructions[instruction];

    return &code->operands[at->start + at->is_guarded];
}

/* The operand, or the part of one, that has this name in the description; else NULL. */
static inline const ir_operand *ir_operand_named(const ir_function *code, uint32_t instruction,
                                                 const char *name)
{
    return ir_find_operand(ir_signature(code, instruction), ir_operands(code, instruction), name);
}

/* Likewise the operand that has this purpose. */
static inline const ir_operand *ir_operand_for(const ir_function *code, uint32_t instruction,
                                               isa_purpose purpose)
{
    const isa_signature *signature = ir_signature(code, instruction);
    const size_t index = signature ? isa_operand_for(signature, purpose) : 0;

    return signature && index < signature->operand_count ? &ir_operands(code, instruction)[index]
                                                         : NULL;
}

/* `operand` points to the instruction's guard, then to each operand, then to each of their parts.
 */
#define FOR_EACH_OPERAND(operand, code, instruction)                                               \
    for (const ir_operand *(operand) = &(code)->operands[(code)->instructions[instruction].start], \
                          *const operand##_end =                                                   \
                              &(code)->operands[(code)->instructions[(instruction) + 1].start];    \
         (operand) < operand##_end; (operand)++)

/* The same for those that are registers. */
#define FOR_EACH_REGISTER(operand, code, instruction)                                              \
    FOR_EACH_OPERAND(operand, code, instruction)                                                   \
        if ((operand)->kind == IR_REGISTER)

/* What a name means; NULL for any other operand, and for the carry flag. */
static inline const symbol_entry *ir_symbol(const ir_function *code, const ir_operand *operand)
{
    if (operand->kind == IR_REGISTER)
        return code->registers[operand->reg];
    return ir_is_name(operand) ? symbol_at(code->program->symbols, operand->symbol) : NULL;
}

/* The PTX_NODE_NAME in an operand that is a name, without what stands before or after it. */
static inline ptx_node ir_name_node(const ptx_module *module, const ir_operand *name)
{
    ptx_node node = name->node;

    while (node_first_child(module, node).id)
        node = node_first_child(module, node);
    return node;
}

/* The PTX_NODE_MEMBER of an operand that has a component or a suffix. Its text is that word. */
static inline ptx_node ir_member_node(const ptx_module *module, const ir_operand *operand)
{
    return operand->is_inverted || operand->is_negated ? node_first_child(module, operand->node)
                                                       : operand->node;
}

/* The instruction that follows a label; more than the function has if it is another's label. */
static inline uint32_t ir_place_of_label(const ir_function *code, const symbol_entry *label)
{
    return label->slot - code->symbol->slot - 1;
}

/* NO_INDEX for an empty block. */
static inline uint32_t ir_last_instruction(const ir_function *code, uint32_t block)
{
    const ir_block *at = &code->blocks[block];

    return at->first < at->end ? at->end - 1 : NO_INDEX;
}

#endif
