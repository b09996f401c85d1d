#include "check/instruction/operand.h"

static bool check_any_shape(const operand_check *check, ptx_node node);

static bool check_label(const operand_check *check, ptx_node node)
{
    const sema_term term = sema_term_of(check->checker, node);

    if (term.core.id == node.id && term.symbol && term.symbol->declared->kind == PTX_SYMBOL_LABEL)
        return true;
    return operand_mismatch(check, &term, "a label");
}

/* A list is `[name]`, `[name, name]`, `[name, {...}]` or `[name, name, {...}]`. */
static bool check_list_syntax(const operand_check *part, ptx_node node, size_t position)
{
    const ptx_node_kind kind = node_kind(part->checker->module, node);

    if (kind == PTX_NODE_VECTOR || (kind == PTX_NODE_NAME && position < 2))
        return true;
    if (position == 2)
        return operand_error(part, node, "must be in braces when it follows a sampler");
    return operand_error(part, node, "must be a plain name%s",
                         part->operand->length ? " or a vector in braces" : "");
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static bool check_parts(const operand_check *check, ptx_node node)
{
    const isa_operand *operand = check->operand;
    operand_check part = *check;
    ptx_node nodes[ISA_MAX_OPERANDS];
    size_t position = 0;

    if (!sema_split_operand(check->checker->module, operand, node, nodes)) {
        const sema_term term = sema_term_of(check->checker, node);

        return operand_mismatch(check, &term, NULL);
    }
    for (size_t i = 0; i < operand->part_count; i++) {
        part.operand = &operand->parts[i];
        part.is_part = nodes[i].id != node.id;
        if (nodes[i].id && !check_any_shape(&part, nodes[i]))
            return false;
        if (nodes[i].id && operand->shape == ISA_SHAPE_LIST &&
            !check_list_syntax(&part, nodes[i], position++))
            return false;
    }
    return true;
}

static bool check_any_shape(const operand_check *check, ptx_node node)
{
    switch (check->operand->shape) {
    case ISA_SHAPE_VALUE:
        return check_value(check, node);
    case ISA_SHAPE_ADDRESS:
        return check_address(check, node);
    case ISA_SHAPE_LABEL:
        return check_label(check, node);
    case ISA_SHAPE_ANY:
        return true;
    default:
        return check_parts(check, node);
    }
}
/* NOLINTEND(misc-no-recursion) */

static bool check_operand(const instruction_check *instruction, size_t index, bool is_quiet)
{
    operand_check check = operand_check_of(instruction, index);

    check.is_quiet = is_quiet;
    return check_any_shape(&check, instruction->operands.nodes[index]);
}

bool check_operand_at(const instruction_check *instruction, size_t index)
{
    return check_operand(instruction, index, false);
}

bool operand_fits(const instruction_check *instruction, size_t index)
{
    return check_operand(instruction, index, true);
}
