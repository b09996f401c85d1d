#include "ir/call.h"

typedef struct cursor {
    const ir_operand *next, *end;
} cursor;

static const ir_operand *take_list(cursor *operands)
{
    return operands->next < operands->end && operands->next->kind == IR_LIST ? operands->next++
                                                                             : NULL;
}

static const ir_operand *take_name(cursor *operands)
{
    return operands->next < operands->end && ir_is_bare(operands->next) ? operands->next++ : NULL;
}

ir_call ir_call_of(const ir_function *code, uint32_t instruction)
{
    const ir_operand *first = ir_operands(code, instruction);
    cursor operands = {first, first + code->instructions[instruction].operand_count};
    ir_call call = {0};

    if (!ir_has_effect(code, instruction, ISA_EFFECT_calls))
        return call;
    call.results = take_list(&operands);
    call.callee = take_name(&operands);
    if (call.callee) {
        call.arguments = take_list(&operands);
        call.prototype = take_name(&operands);
    }
    call.stray = operands.next < operands.end ? operands.next : NULL;
    return call;
}
