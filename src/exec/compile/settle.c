#include "exec/compile/settle.h"

/* What is known of a slot. Below these, it is the number of ops that write it. */
enum {
    MANY_WRITERS = 2,
    SETTLED
};

static void add_writer(arena *scratch, map *slots, exec_slot slot, uint32_t writers)
{
    uint32_t *known = map_slot(scratch, slots, slot);

    *known = (uint32_t)exec_min(*known + writers, MANY_WRITERS);
}

static map survey_slots(arena *scratch, const exec_function *function)
{
    map slots = {0};

    for (const exec_op *op = function->ops; op < function->ops + function->op_count; op++) {
        for (const exec_operand *at = op->operands; at < op->operands + op->operand_count; at++) {
            for (uint32_t i = 0; at->is_written && i < at->count; i++)
                add_writer(scratch, &slots, at->slots[i], 1);
        }
    }
    for (size_t i = 0; i < function->parameters.count; i++) {
        const exec_carrier *formal = &function->parameters.items[i];

        for (uint32_t k = 0; formal->is_register && k * formal->element_size < formal->size; k++)
            add_writer(scratch, &slots, formal->start + k * exec_slot_bytes(formal->cell),
                       MANY_WRITERS);
    }
    for (size_t i = 0; i < function->constants.count; i++)
        *map_slot(scratch, &slots, function->constants.items[i].slot) = SETTLED;
    return slots;
}

static bool is_function_of_operands(const exec_op *op)
{
    if (!op->form || op->varies || op->operand_count == 0)
        return false;
    switch (exec_spelling(op)->opcode) {
    case ISA_OP_isspacep: /* these three depend on the block */
    case ISA_OP_mapa:
    case ISA_OP_getctarank:
        return false;
    default:
        return op->form->is_arithmetic || op->reads_parameter;
    }
}

static bool settles(const map *slots, const exec_op *op)
{
    if (!is_function_of_operands(op) || op->guard != EXEC_TRUE_SLOT)
        return false;
    for (const exec_operand *at = op->operands; at < op->operands + op->operand_count; at++) {
        for (uint32_t i = 0; i < at->count; i++) {
            const uint32_t known = map_get(slots, at->slots[i]);

            if ((at->is_read && known != SETTLED) || (at->is_written && known != 1))
                return false;
        }
    }
    return true;
}

map exec_find_constants(arena *scratch, const exec_function *function)
{
    map slots = survey_slots(scratch, function), constants = {0};

    for (uint32_t i = 0; i < function->constants.count; i++)
        *map_slot(scratch, &constants, function->constants.items[i].slot) = i + 1;
    for (const exec_op *op = function->ops; op < function->ops + function->op_count; op++) {
        if (op->operand_count == 2 && exec_spelling(op)->opcode == ISA_OP_mov && !op->is_helper &&
            op->operands[1].source && op->operands[0].count == 1 && op->operands[1].is_constant &&
            op->operands[0].cell == op->operands[1].cell && settles(&slots, op)) {
            const uint32_t number = map_get(&constants, op->slots[1]);

            *map_slot(scratch, &constants, op->slots[0]) = number;
        }
    }
    map_clear(&slots);
    return constants;
}

void exec_settle_ops(arena *scratch, const exec_function *function)
{
    map slots = survey_slots(scratch, function);
    const exec_op *following = NULL;

    for (exec_op *op = function->ops; op < function->ops + function->op_count; op++) {
        op->is_settled = settles(&slots, op);
        for (uint32_t k = 0; op->is_settled && k < op->operand_count; k++) {
            for (uint32_t i = 0; i < op->operands[k].count; i++)
                *map_slot(scratch, &slots, op->operands[k].slots[i]) = SETTLED;
        }
    }
    for (uint32_t i = function->op_count; i-- > 0;) {
        exec_op *op = &function->ops[i];

        op->following = op->ends_block ? NULL : following;
        op->is_simple = op->following && op->guard == EXEC_TRUE_SLOT && !op->guard_flip &&
                        op->form && (op->is_helper || op->form->is_arithmetic);
        if (!op->is_settled || op->ends_block)
            following = op;
    }
    map_clear(&slots);
}
