#include "check/instruction/operand.h"

#include "check/instruction/operand_address.h"
#include "check/instruction/operand_message.h"
#include "check/instruction/operand_value.h"

static bool check_any_shape(const operand_check *check, const ir_operand *term);

static bool check_label(const operand_check *check, const ir_operand *term)
{
    if (ir_is_bare(term) && term->kind == IR_LABEL)
        return true;
    return operand_mismatch(check, term, "a label");
}

/* A list holds plain names and vectors. Past its second part, a vector needs its braces. */
static bool check_list_syntax(const operand_check *part, const ir_operand *term, size_t position)
{
    const bool needs_braces = position >= 2 && part->operand->length > 0;

    if (term->kind == IR_VECTOR || (ir_is_bare(term) && !needs_braces))
        return true;
    if (needs_braces && position == 2)
        return operand_error(part, term->node, "must be in braces when it follows a sampler");
    return operand_error(part, term->node, "must be a plain name%s",
                         part->operand->length ? " or a vector in braces" : "");
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static bool check_parts(const operand_check *check, const ir_operand *whole)
{
    const isa_operand *operand = check->operand;
    operand_check part = *check;
    const ir_operand *terms[ISA_MAX_OPERANDS];
    size_t position = 0;

    if (!ir_split(operand, whole, terms))
        return operand_mismatch(check, whole, NULL);
    for (size_t i = 0; i < operand->part_count; i++) {
        if (!terms[i])
            continue;
        part.operand = &operand->parts[i];
        part.is_part = terms[i] != whole;
        if (!check_any_shape(&part, terms[i]) ||
            (operand->shape == ISA_SHAPE_LIST && !check_list_syntax(&part, terms[i], position++)))
            return false;
    }
    return true;
}

static bool check_any_shape(const operand_check *check, const ir_operand *term)
{
    switch (check->operand->shape) {
    case ISA_SHAPE_VALUE:
        return check_value(check, term);
    case ISA_SHAPE_ADDRESS:
        return check_address(check, term);
    case ISA_SHAPE_LABEL:
        return check_label(check, term);
    case ISA_SHAPE_ANY:
        return true;
    default:
        return check_parts(check, term);
    }
}
/* NOLINTEND(misc-no-recursion) */

bool check_operand(const instruction_check *instruction, size_t index)
{
    const operand_check check = operand_check_of(instruction, index);

    return check_any_shape(&check, &instruction->operands[index]);
}

bool operand_fits(const instruction_check *instruction, size_t index)
{
    operand_check check = operand_check_of(instruction, index);

    check.is_quiet = true;
    return check_any_shape(&check, &instruction->operands[index]);
}
