/* PTX ISA, "Control Flow Instructions", "Stack Manipulation Instructions" and "Miscellaneous
 * Instructions". */
#include "exec/instructions/flow/control.h"

#include <inttypes.h>

#include "exec/machine/exit.h"
#include "exec/machine/frames.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"

enum {
    LONGEST_SLEEP = 1000000 /* nanoseconds */
};

typedef VECTOR(const exec_op *) jump_table;

static const exec_op *op_at(const exec_function *function, const symbol_entry *label)
{
    return &function->ops[function->first_ops[ir_place_of_label(function->code, label)]];
}

ROUTINE(branch)
{
    if (lanes == warp->lanes && !warp->polled)
        warp->next = op->data;
    else
        exec_jump(warp, lanes, op->data);
}

static void prepare_branch(const exec_preparation *with EXEC_UNUSED, exec_op *op)
{
    op->data = op_at(op->function, ir_symbol(op->function->code, op->operands[0].source));
}

ROUTINE(branch_by_index)
{
    const jump_table *table = op->data;
    const exec_word *indexes = exec_words(warp, op->slots[0]);

    while (lanes) {
        const uint32_t index = indexes[exec_first_lane(lanes)];
        exec_lanes same = 0;

        if (index >= table->count)
            exec_fault(warp, exec_first_lane(lanes), PTX_RUN_OUT_OF_BOUNDS,
                       "branch to entry %" PRIu32 " of a list of %zu targets", index, table->count);
        FOR_EACH_LANE(lane, lanes)
            same |= indexes[lane] == index ? exec_lane_bit(lane) : 0;
        exec_jump(warp, same, table->items[index]);
        lanes &= ~same;
    }
}

static void prepare_table(const exec_preparation *with, exec_op *op)
{
    const ir_function *code = op->function->code;
    const ptx_symbols *symbols = code->program->symbols;
    const ptx_node list = ir_symbol(code, op->operands[1].source)->declared->node;
    jump_table *table = ARENA_NEW(with->memory, jump_table);

    FOR_EACH_CHILD(entry, symbols->module, list) {
        const bool is_range = node_kind(symbols->module, entry) == PTX_NODE_NAME_RANGE;

        for (uint32_t i = 0; i < (is_range ? symbols->bindings[entry.id] : 1); i++) {
            const symbol_entry *label =
                is_range ? range_target(symbols, entry, i) : symbol_of(symbols, entry);

            if (label && label->declared->kind == PTX_SYMBOL_LABEL)
                VECTOR_PUSH(with->memory, table, op_at(op->function, label));
        }
    }
    op->data = table;
}

ROUTINE(exit_thread)
{
    exec_exit(warp, lanes);
}

ROUTINE(trap)
{
    exec_fault(warp, exec_first_lane(lanes), PTX_RUN_TRAP, "the kernel executed '%s'",
               exec_spelling(op)->text);
}

ROUTINE(save_stack)
{
    FOR_EACH_LANE(lane, lanes)
        exec_set(warp, &op->operands[0], 0, lane, exec_stack_top(warp->frame, lane));
}

ROUTINE(restore_stack)
{
    FOR_EACH_LANE(lane, lanes)
        exec_shrink_stack(warp->frame, lane, exec_get(warp, &op->operands[0], 0, lane));
}

ROUTINE(allocate_on_stack)
{
    const uint64_t alignment = op->operand_count > 2 ? op->operands[2].value : 1;

    FOR_EACH_LANE(lane, lanes)
        exec_set(warp, &op->operands[0], 0, lane,
                 exec_grow_stack(warp, lane, exec_get(warp, &op->operands[1], 0, lane), alignment));
}

/* Only the simulated clock waits. */
ROUTINE(sleep_a_while)
{
    warp->clock +=
        exec_min(exec_get(warp, &op->operands[0], 0, exec_first_lane(lanes)), LONGEST_SLEEP);
    exec_dally(warp);
}

/* Launches never overlap, and no counters of hardware listen. */
ROUTINE(do_nothing)
{
}

exec_binding exec_bind_control(const ir_form *form)
{
    switch (form->spelling->opcode) {
    case ISA_OP_bra:
        return (exec_binding){.routine = &branch, .prepare = prepare_branch};
    case ISA_OP_brx:
        return (exec_binding){.routine = &branch_by_index, .prepare = prepare_table};
    case ISA_OP_exit:
        return (exec_binding){.routine = &exit_thread};
    case ISA_OP_trap:
    case ISA_OP_brkpt:
        return (exec_binding){.routine = &trap};
    case ISA_OP_stacksave:
        return (exec_binding){.routine = &save_stack};
    case ISA_OP_stackrestore:
        return (exec_binding){.routine = &restore_stack};
    case ISA_OP_alloca:
        return (exec_binding){.routine = &allocate_on_stack};
    case ISA_OP_nanosleep:
        return (exec_binding){.routine = &sleep_a_while};
    case ISA_OP_pmevent:
    case ISA_OP_griddepcontrol:
        return (exec_binding){.routine = &do_nothing};
    default:
        return (exec_binding){0};
    }
}
