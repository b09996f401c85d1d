#include "analysis/calls/whole.h"

#include "analysis/actions.h"
#include "analysis/calls/residue.h"
#include "analysis/calls/walk.h"
#include "ir/call.h"

static bool calls_into_module(flow_function *flow)
{
    const ir_function *code = flow->code;

    FOR_EACH_ACTION(action, flow) {
        if (!ir_has_effect(code, *action, ISA_EFFECT_calls))
            continue;

        const ir_call call = ir_call_of(code, *action);
        const symbol_entry *callee = ir_direct_callee(code, &call);

        if (callee && callee->declared->definition.id)
            return true;
    }
    return false;
}

static bool names(const ir_function *code, ir_operand_kind kind, isa_space space)
{
    for (uint32_t i = 0; i < code->operand_count; i++) {
        const ir_operand *operand = &code->operands[i];

        if (operand->kind == kind &&
            (kind == IR_SPECIAL || ir_symbol(code, operand)->declared->space == space))
            return true;
    }
    return false;
}

/* Most functions of a debug build work on their arguments alone, and show nothing until a kernel
 * gives them some. Those that may are the ones that name a special register or shared memory. */
static bool may_gain(flow_function *flow, flow_callees *callees)
{
    const ir_function *code = flow->code;
    const bool has_stack = names(code, IR_VARIABLE, ISA_SPACE_LOCAL);

    if (flow_is_root(callees, code->symbol))
        return has_stack || calls_into_module(flow);
    return has_stack && (names(code, IR_SPECIAL, ISA_SPACE_GENERIC) ||
                         names(code, IR_VARIABLE, ISA_SPACE_SHARED));
}

flow_function *flow_whole_of(flow_function *flow, flow_callees *callees)
{
    if (!may_gain(flow, callees))
        return flow;

    arena *scratch = arena_child(flow->memory);
    const flow_summary *summary = flow_summarise(scratch, flow);
    const char *shortfall = NULL;
    flow_trace *trace = summary ? flow_walk(scratch, callees, summary, &shortfall) : NULL;
    const flow_residue residue =
        trace ? flow_residue_of(flow->memory, callees, trace) : (flow_residue){0};

    arena_free(scratch);

    flow_function *whole = residue.code ? flow_function_new(residue.code) : flow;

    whole->frames = residue.frames;
    whole->frame_of = residue.frame_of;
    whole->shortfall = shortfall;
    return whole;
}
