#include "analysis/calls/whole.h"

#include "analysis/calls/slots.h"
#include "analysis/calls/splice.h"
#include "ir/call.h"

enum {
    /* In instructions. The copy of a larger function would cost more memory than it is worth. */
    LARGEST_CALLER = 32768
};

static bool may_gain(const flow_function *flow)
{
    const ir_function *code = flow->code;

    for (uint32_t i = 0; flow_is_kernel(flow) && i < code->instruction_count; i++) {
        if (!ir_has_effect(code, i, ISA_EFFECT_calls))
            continue;

        const ir_call call = ir_call_of(code, i);
        const symbol_entry *callee = ir_direct_callee(code, &call);

        if (callee && callee->declared->definition.id)
            return true;
    }
    for (uint32_t i = 0; i < code->operand_count; i++) {
        const ir_operand *operand = &code->operands[i];

        if (operand->kind == IR_VARIABLE &&
            ir_symbol(code, operand)->declared->space == ISA_SPACE_LOCAL)
            return true;
    }
    return false;
}

flow_function *flow_whole_of(flow_function *flow, flow_callees *callees)
{
    const ir_function *code = flow->code;

    if (code->instruction_count > LARGEST_CALLER || !may_gain(flow) || !flow_can_be_copied(code))
        return flow;

    flow_draft draft = {.memory = arena_child(flow->memory)};

    if (flow_is_kernel(flow))
        flow_earn_copies(callees, code);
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
