#include "analysis/calls/whole.h"

#include "analysis/calls/residue.h"
#include "analysis/calls/walk.h"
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
static bool may_gain(const ir_function *code, flow_callees *callees)
{
    const bool has_stack = names(code, IR_VARIABLE, ISA_SPACE_LOCAL);

    if (flow_is_root(callees, code->symbol))
        return has_stack || calls_into_module(code);
    return has_stack && (names(code, IR_SPECIAL, ISA_SPACE_GENERIC) ||
                         names(code, IR_VARIABLE, ISA_SPACE_SHARED));
}

flow_function *flow_whole_of(ir_function *code, flow_callees *callees)
{
    if (!may_gain(code, callees))
        return flow_function_new(code);

    arena *scratch = arena_child(code->memory);
    const flow_summary *summary = flow_summarise(scratch, code);
    const char *shortfall = NULL;
    flow_trace *trace = summary ? flow_walk(scratch, callees, summary, &shortfall) : NULL;
    const flow_residue residue =
        trace ? flow_residue_of(code->memory, callees, trace) : (flow_residue){0};

    arena_free(scratch);

    flow_function *whole = flow_function_new(residue.code ? residue.code : code);

    whole->frames = residue.frames;
    whole->frame_of = residue.frame_of;
    whole->shortfall = shortfall;
    return whole;
}
