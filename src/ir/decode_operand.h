/* The half of ir_decode() that reads operands. */
#ifndef PTX_IR_DECODE_OPERAND_H
#define PTX_IR_DECODE_OPERAND_H

#include "ir/function.h"

typedef struct ir_decoder {
    arena *memory;
    ir_program *program;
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

/* Fills in the operand at `index`, and adds its parts. `role` is what the instruction does with it.
 */
void ir_decode_operand(ir_decoder *decoder, uint32_t index, ptx_node node, isa_role role);

void ir_decode_guard(ir_decoder *decoder, uint32_t index, ptx_node guard);

#endif
