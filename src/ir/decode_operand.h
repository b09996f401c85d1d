/* The half of ir_decode() that reads operands. */
#ifndef PTX_IR_DECODE_OPERAND_H
#define PTX_IR_DECODE_OPERAND_H

#include "ir/function.h"
#include "resolve/constant.h"

typedef struct ir_decoder {
    arena *memory;
    ir_program *program;
    /* The program's, which are read for each name: */
    const uint32_t *bindings;
    const symbol_entry *symbols;
    uint32_t *numbers;

    VECTOR(ir_instruction) instructions;
    VECTOR(ir_statement) statements;
    VECTOR(ir_operand) operands;
    VECTOR(const symbol_entry *) registers;

    /* About the instruction being decoded: */
    bool is_guarded;
    bool takes_lists; /* else parentheses only group a constant */
    bool is_malformed;
} ir_decoder;

/* Makes room for operands that lie side by side, and returns the index of the first. */
static inline uint32_t ir_add_operands(ir_decoder *decoder, uint32_t count)
{
    VECTOR_RESERVE(decoder->memory, &decoder->operands, count);
    decoder->operands.count += count;
    return (uint32_t)decoder->operands.count - count;
}

/* For a statement that is neither an instruction nor a block. */
static inline void ir_add_statement(ir_decoder *decoder, ptx_node node)
{
    VECTOR_PUSH(decoder->memory, &decoder->statements,
                (ir_statement){node, (uint32_t)decoder->instructions.count});
}

/* `decoder->registers` must have room for one more. */
static inline uint32_t ir_register_number(ir_decoder *decoder, uint32_t id)
{
    const symbol_entry *symbol = &decoder->symbols[id];
    uint32_t number = decoder->numbers[id];

    /* What another function left there fails this test, so nothing needs clearing. */
    if (number >= decoder->registers.count || decoder->registers.items[number] != symbol) {
        number = decoder->numbers[id] = (uint32_t)decoder->registers.count;
        decoder->registers.items[decoder->registers.count++] = symbol;
    }
    return number;
}

static inline ir_operand_kind ir_kind_of_name(const symbol_facts *declared)
{
    if (declared->space == ISA_SPACE_REG)
        return IR_REGISTER;
    switch (declared->kind) {
    case PTX_SYMBOL_NONE:
        return IR_UNDECLARED;
    case PTX_SYMBOL_SPECIAL_REGISTER:
        return IR_SPECIAL;
    case PTX_SYMBOL_KERNEL:
    case PTX_SYMBOL_FUNCTION:
        return IR_FUNCTION;
    case PTX_SYMBOL_LABEL:
        return IR_LABEL;
    default:
        return declared->space == ISA_SPACE_GENERIC ? IR_TARGETS : IR_VARIABLE;
    }
}

void ir_set_constant(ir_operand *operand, const constant_value *value);

/* Fills in the operand at `index`, and adds its parts. `role` is what the instruction does with it.
 */
void ir_decode_operand(ir_decoder *decoder, uint32_t index, ptx_node node, isa_role role);

void ir_decode_guard(ir_decoder *decoder, uint32_t index, ptx_node guard);

#endif
