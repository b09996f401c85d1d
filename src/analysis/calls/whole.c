#include "analysis/calls/whole.h"

#include "analysis/calls/slots.h"
#include "analysis/calls/splice.h"
#include "ir/call.h"

static bool calls_into_module(const ir_function *code)
{
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (!ir_has_effect(code, i, ISA_EFFECT_calls))
            continue;

        const ir_call call = ir_call_of(code, i);
        const symbol_entry *callee = ir_direct_callee(code, &call);

        if (callee && callee->declared->definition.id)
            return true;
    }
    return false;
}

/* Most functions of a debug build work on their arguments alone, and show nothing until a kernel
 * gives them some. Those that may are the ones that name a special register or shared memory. */
static bool may_gain(const flow_function *flow)
{
    const ir_function *code = flow->code;
    bool has_stack = false, stands_alone = flow_is_kernel(flow);

    for (uint32_t i = 0; i < code->operand_count; i++) {
        const ir_operand *operand = &code->operands[i];

        stands_alone |= operand->kind == IR_SPECIAL;
        if (operand->kind != IR_VARIABLE)
            continue;
        has_stack |= ir_symbol(code, operand)->declared->space == ISA_SPACE_LOCAL;
        stands_alone |= ir_symbol(code, operand)->declared->space == ISA_SPACE_SHARED;
    }
    return (has_stack && stands_alone) || (flow_is_kernel(flow) && calls_into_module(code));
}

flow_function *flow_whole_of(flow_function *flow, flow_callees *callees)
{
    const ir_function *code = flow->code;

    if (!may_gain(flow) || !flow_start_copy(callees, code) || !flow_can_be_copied(code))
        return flow;

    flow_draft draft = {.memory = arena_child(flow->memory)};

    flow_splice(&draft, callees, code);
    if (!flow_promote_slots(&draft, callees, code) && draft.frames.count == 1) {
        arena_free(draft.memory);
        return flow;
    }

    ir_function *copy = ARENA_NEW(draft.memory, ir_function);

    *copy = draft_view(&draft, code);
    copy->branches_to_indexes = true;

    flow_function *whole = flow_function_new(copy);

    whole->frames = draft.frames.items;
    whole->frame_of = draft.frame_of.items;
    return whole;
}
