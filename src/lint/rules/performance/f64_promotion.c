/* Works backward from where values end, so that all widenings share three passes. */
#include "analysis/definitions.h"
#include "lint/lint.h"

static bool converts(const isa_spelling *spelling, isa_type to, isa_type from)
{
    return spelling->operation == ISA_OPERATION_convert && spelling->types[0] == to &&
           spelling->types[1] == from;
}

static bool widens(const isa_spelling *spelling)
{
    return converts(spelling, ISA_TYPE_f64, ISA_TYPE_f32);
}

static bool is_arithmetic(const isa_spelling *spelling)
{
    return spelling->work_class == ISA_CLASS_float && spelling->types[0] == ISA_TYPE_f64;
}

/* Whether what the instruction writes there may hold more of a double than a float would. */
static bool keeps_precision(const flow_function *flow, const flow_definition *write)
{
    const isa_spelling *spelling = ir_spelling(flow->code, write->instruction);
    const symbol_entry *target = ir_symbol(flow->code, flow_written(flow, write));

    if (!target || target->declared->type == ISA_TYPE_pred ||
        spelling->operation == ISA_OPERATION_compare_to_number)
        return false;
    return spelling->operation != ISA_OPERATION_convert ||
           (spelling->types[0] == ISA_TYPE_f64) == (spelling->types[1] == ISA_TYPE_f64);
}

/* Marks each definition that some chosen instruction is computed from with that instruction. */
typedef struct trace {
    flow_function *flow;
    uint32_t *ends;  /* by definition; NO_INDEX if it has no mark */
    bool *is_traced; /* by instruction */
    index_list pending;
} trace;

static trace trace_new(flow_function *flow)
{
    return (trace){.flow = flow,
                   .ends = no_index_array(flow->memory, flow_definitions_of(flow)->count),
                   .is_traced = ARENA_ARRAY(flow->memory, bool, flow->code->instruction_count)};
}

static void mark(trace *back, uint32_t definition, uint32_t end)
{
    if (definition < FLOW_FIRST_DEFINITION || back->ends[definition] != NO_INDEX)
        return;
    back->ends[definition] = end;
    VECTOR_PUSH(back->flow->memory, &back->pending, definition);
}

static void mark_sources(trace *back, uint32_t instruction, uint32_t end)
{
    if (back->is_traced[instruction])
        return;
    back->is_traced[instruction] = true;
    FOR_EACH_REGISTER(operand, back->flow->code, instruction) {
        if (operand->is_read && !operand->is_pointer)
            mark(back, flow_definition_read(back->flow, operand), end);
    }
}

static const uint32_t *finish(trace *back)
{
    const flow_definitions *definitions = flow_definitions_of(back->flow);

    while (back->pending.count > 0) {
        const uint32_t index = VECTOR_POP(&back->pending);
        const flow_definition *definition = &definitions->items[index];

        FOR_EACH_TARGET(input, &definitions->inputs, index)
            mark(back, *input, back->ends[index]);
        if (flow_is_write(definitions, index) && keeps_precision(back->flow, definition))
            mark_sources(back, definition->instruction, back->ends[index]);
    }
    return back->ends;
}

/* What is stored, passed to a call or returned in full. */
static const uint32_t *trace_escapes(flow_function *flow)
{
    trace back = trace_new(flow);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (ir_has_effect(flow->code, i, ISA_EFFECT_writes_memory))
            mark_sources(&back, i, i);
        FOR_EACH_REGISTER(operand, flow->code, i) {
            const symbol_entry *target = flow->code->registers[operand->reg];

            if (operand->is_written && target && target->declared->kind == PTX_SYMBOL_RESULT)
                mark(&back, flow_definition_made(flow, operand), i);
        }
    }
    return finish(&back);
}

/* What goes through arithmetic and is then narrowed. */
static const uint32_t *trace_round_trips(flow_function *flow)
{
    const flow_definitions *definitions = flow_definitions_of(flow);
    trace narrowed = trace_new(flow), computed = trace_new(flow);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (converts(ir_spelling(flow->code, i), ISA_TYPE_f32, ISA_TYPE_f64))
            mark_sources(&narrowed, i, i);
    }

    const uint32_t *narrowings = finish(&narrowed);

    for (uint32_t index = 0; index < definitions->count; index++) {
        const uint32_t writer = definitions->items[index].instruction;

        if (narrowings[index] != NO_INDEX && writer != NO_INDEX &&
            is_arithmetic(ir_spelling(flow->code, writer)))
            mark_sources(&computed, writer, narrowings[index]);
    }
    return finish(&computed);
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_definitions *definitions = flow_definitions_of(flow);
    const uint32_t *escapes = trace_escapes(flow), *narrowings = trace_round_trips(flow);

    for (uint32_t index = 0; index < definitions->count; index++) {
        const uint32_t writer = definitions->items[index].instruction;

        if (writer == NO_INDEX || !widens(ir_spelling(flow->code, writer)) ||
            narrowings[index] == NO_INDEX || escapes[index] != NO_INDEX)
            continue;
        lint_report(lint, flow->code->instructions[writer].node,
                    "this '.f32' value is widened for '.f64' arithmetic, and then narrowed again");
        lint_note(lint, flow->code->instructions[narrowings[index]].node,
                  "the result is narrowed here");
    }
}

#define EXAMPLE(body)                                                                              \
    ".visible .func (.reg .f32 %y) tenth(.reg .f32 %x)\n"                                          \
    "{\n" body "    ret;\n"                                                                        \
    "}\n"

const lint_rule lint_f64_promotion = {
    .name = "f64-promotion",
    .group = LINT_PERFORMANCE,
    .summary = "A float is widened to double for arithmetic and then narrowed again",
    .explanation = "Most GPUs are many times slower in double precision. The round trip usually "
                   "comes from a literal such as `0.1` where `0.1f` was meant. The rule reports "
                   "the `cvt.f64.f32`.\n\n"
                   "It is silent when the widened value, or anything computed from it, is stored, "
                   "passed to a call or returned as a double, and when there is no arithmetic in "
                   "between.",
    .bad_example = EXAMPLE("    .reg .f64 %wide;\n"
                           "    cvt.f64.f32 %wide, %x;\n"
                           "    mul.f64 %wide, %wide, 0.1;\n"
                           "    cvt.rn.f32.f64 %y, %wide;\n"),
    .good_example = EXAMPLE("    mul.f32 %y, %x, 0.1;\n"),
    .concerns = widens,
    .check_function = check,
};
