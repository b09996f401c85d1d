#include "ir/call.h"

#include <string.h>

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

/* PTX Writer's Guide to Interoperability, "System Calls" */
bool ir_is_system_call(const ir_function *code, uint32_t instruction)
{
    static const char *const names[] = {"vprintf", "malloc", "free", "__assertfail"};
    const ir_call call = ir_call_of(code, instruction);
    const symbol_entry *callee = ir_direct_callee(code, &call);

    for (size_t i = 0; callee && !callee->declared->definition.id && i < COUNT_OF(names); i++) {
        if (strcmp(symbol_name(code->program->symbols, callee), names[i]) == 0)
            return true;
    }
    return false;
}
