/* Adds the steps of one instruction to a trace. Calls and branches are for analysis/calls/walk.c.
 */
#ifndef PTX_ANALYSIS_CALLS_STEPS_H
#define PTX_ANALYSIS_CALLS_STEPS_H

#include "analysis/calls/stack.h"

/* One copy of a function's body. */
typedef struct flow_instance {
    flow_trace *trace;
    flow_stack *stack;
    const flow_summary *function;
    const ir_function *code;
    uint32_t frame;
    uint32_t cell_shift; /* what is added to the number of a register to give its cell */
} flow_instance;

static inline uint32_t instance_cell(const flow_instance *in, uint32_t reg)
{
    return reg == IR_CARRY ? CELL_CARRY : reg + in->cell_shift;
}

static inline flow_fact instance_address_of(const flow_instance *in, const ir_operand *variable)
{
    return stack_address_of(in->stack, in->frame, in->function, variable->symbol);
}

bool steps_read_guard(const flow_instance *in, const ir_operand *guard);

/* Sets the trace's `next`. False if the instruction's guard never passes. */
static inline bool steps_start(const flow_instance *in, uint32_t instruction)
{
    const ir_operand *guard = ir_guard(in->code, instruction);

    if (in->trace->escaping.count)
        stack_note_escapes(in->stack);
    in->trace->next = (flow_step){.instruction = instruction, .frame = in->frame};
    return !guard || steps_read_guard(in, guard);
}

/* After that, adds what the instruction does. */
void steps_add(const flow_instance *in, uint32_t instruction);

/* Notes an instruction that never runs. */
void steps_skip(const flow_instance *in, uint32_t instruction);

/* Whether it is a constant, or all of a scalar register. */
bool steps_can_copy(const ir_operand *operand);

/* Reads such an operand, as one of that many bytes. */
flow_reading steps_read(const flow_instance *in, const ir_operand *operand, unsigned bytes);

#endif
