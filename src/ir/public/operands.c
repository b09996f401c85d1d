/* Operands and registers for <ptx/code.h>. */
#include "ir/public/code.h"

_Static_assert(PTX_CARRY_FLAG == IR_CARRY, "the API's numbers agree");

static ptx_operand handle_of(const ptx_code *code, const ir_operand *operand)
{
    return (ptx_operand){operand ? (uint32_t)(operand - code->function->operands) + 1 : 0};
}

/* For none, an operand of which every answer is "none". */
static const ir_operand *operand_or_blank(const ptx_code *code, ptx_operand operand)
{
    static const ir_operand blank = {.kind = IR_SINK};
    const ir_operand *found = code_operand(code, operand);

    return found ? found : &blank;
}

ptx_operand ptx_code_guard(const ptx_code *code, uint32_t instruction)
{
    const ir_function *function = code->function;

    return handle_of(
        code, instruction < function->instruction_count ? ir_guard(function, instruction) : NULL);
}

ptx_operand ptx_code_operand_at(const ptx_code *code, uint32_t instruction, size_t index)
{
    const ir_function *function = code->function;
    const bool exists = instruction < function->instruction_count &&
                        index < function->instructions[instruction].operand_count;

    return handle_of(code, exists ? ir_operands(function, instruction) + index : NULL);
}

ptx_operand ptx_operand_part_at(const ptx_code *code, ptx_operand operand, size_t index)
{
    const ir_operand *whole = operand_or_blank(code, operand);

    return handle_of(code, index < ir_part_count(whole) ? ir_parts(whole) + index : NULL);
}

ptx_operand_kind ptx_operand_kind_of(const ptx_code *code, ptx_operand operand)
{
    static const uint8_t kinds[] = {
        [IR_FAULTY] = PTX_OPERAND_INVALID,    [IR_UNDECLARED] = PTX_OPERAND_INVALID,
        [IR_REGISTER] = PTX_OPERAND_REGISTER, [IR_SPECIAL] = PTX_OPERAND_SPECIAL_REGISTER,
        [IR_VARIABLE] = PTX_OPERAND_VARIABLE, [IR_FUNCTION] = PTX_OPERAND_FUNCTION,
        [IR_LABEL] = PTX_OPERAND_LABEL,       [IR_TARGETS] = PTX_OPERAND_LABEL,
        [IR_INTEGER] = PTX_OPERAND_INTEGER,   [IR_FLOAT] = PTX_OPERAND_FLOAT,
        [IR_SINK] = PTX_OPERAND_SINK,         [IR_VECTOR] = PTX_OPERAND_VECTOR,
        [IR_ADDRESS] = PTX_OPERAND_ADDRESS,   [IR_PAIR] = PTX_OPERAND_PAIR,
        [IR_LIST] = PTX_OPERAND_LIST};
    const ir_operand *found = code_operand(code, operand);

    return found ? (ptx_operand_kind)kinds[found->kind] : PTX_OPERAND_NONE;
}

ptx_node ptx_operand_node(const ptx_code *code, ptx_operand operand)
{
    return operand_or_blank(code, operand)->node;
}

static ptx_symbol handle_of_symbol(const ptx_code *code, const symbol_entry *symbol)
{
    return (ptx_symbol){symbol ? symbol_id(code->function->program->symbols, symbol) : 0};
}

ptx_symbol ptx_operand_symbol(const ptx_code *code, ptx_operand operand)
{
    return handle_of_symbol(code, ir_symbol(code->function, operand_or_blank(code, operand)));
}

bool ptx_operand_constant(const ptx_code *code, ptx_operand operand, ptx_constant_kind *kind,
                          uint64_t *bits)
{
    const ir_operand *constant = operand_or_blank(code, operand);

    if (!ir_is_constant(constant))
        return false;
    if (constant->kind == IR_INTEGER)
        *kind = constant->type == ISA_TYPE_u64 ? PTX_CONSTANT_U64 : PTX_CONSTANT_S64;
    else
        *kind = constant->type == ISA_TYPE_f32 ? PTX_CONSTANT_F32 : PTX_CONSTANT_F64;
    *bits = constant->bits;
    return true;
}

int64_t ptx_operand_offset(const ptx_code *code, ptx_operand operand)
{
    return (int64_t)ir_offset(ir_base(operand_or_blank(code, operand)));
}

uint32_t ptx_operand_flags(const ptx_code *code, ptx_operand operand)
{
    const ir_operand *at = operand_or_blank(code, operand);

    return (at->is_read ? PTX_OPERAND_READ : 0U) | (at->is_written ? PTX_OPERAND_WRITTEN : 0U) |
           (at->is_partial ? PTX_OPERAND_PARTIAL : 0U) |
           (at->is_inverted || at->is_negated ? PTX_OPERAND_NEGATED : 0U);
}

uint32_t ptx_code_register_count(const ptx_code *code)
{
    return code->function->register_count;
}

ptx_symbol ptx_code_register_symbol(const ptx_code *code, uint32_t reg)
{
    return handle_of_symbol(
        code, reg < code->function->register_count ? code->function->registers[reg] : NULL);
}

uint32_t ptx_operand_register(const ptx_code *code, ptx_operand operand)
{
    const ir_operand *at = operand_or_blank(code, operand);

    return at->kind == IR_REGISTER ? at->reg : PTX_NO_INDEX;
}

ptx_operand ptx_code_next_register(const ptx_code *code, uint32_t instruction, ptx_operand previous)
{
    const ir_function *function = code->function;

    if (instruction >= function->instruction_count)
        return (ptx_operand){0};

    const uint32_t start = function->instructions[instruction].start;
    const uint32_t end = function->instructions[instruction + 1].start;

    for (uint32_t index = previous.id > start ? previous.id : start; index < end; index++) {
        if (function->operands[index].kind == IR_REGISTER)
            return (ptx_operand){index + 1};
    }
    return (ptx_operand){0};
}
