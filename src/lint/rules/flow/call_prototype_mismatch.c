#include <inttypes.h>

#include "analysis/values/values.h"
#include "check/module/signature.h"
#include "ir/call.h"
#include "ir/call_graph.h"
#include "lint/lint.h"
#include "resolve/initializer.h"

enum {
    MOST_SOURCES = 256, /* definitions and table entries, for one call */
    SMALLEST_SCALAR = 4 /* the ABI widens those that are smaller */
};

static bool is_call(const isa_spelling *spelling)
{
    return isa_has_effect(spelling, ISA_EFFECT_calls);
}

static uint64_t passed_size(const symbol_facts *formal)
{
    return !formal->is_array && formal->size < SMALLEST_SCALAR ? SMALLEST_SCALAR : formal->size;
}

/* How the callee's list differs from the prototype's in number or in bytes; else NULL. */
static const char *compare_lists(const lint_context *lint, formals callee, formals prototype,
                                 const char *verb, const char *noun)
{
    ptx_node theirs = callee.first, ours = prototype.first;

    if (callee.ends_in_open_array || prototype.ends_in_open_array)
        return NULL;
    if (callee.count != prototype.count)
        return arena_format(lint->memory, "%s %zu %s%s, but the prototype has %zu", verb,
                            callee.count, noun, callee.count == 1 ? "" : "s", prototype.count);
    for (size_t number = 1; number <= callee.count; number++) {
        const uint64_t wanted = passed_size(formal_facts(lint->symbols, theirs));
        const uint64_t given = passed_size(formal_facts(lint->symbols, ours));

        if (wanted != given)
            return arena_format(lint->memory,
                                "%s %" PRIu64 " bytes as %s %zu, but the prototype has %" PRIu64,
                                verb, wanted, noun, number, given);
        theirs = node_next_sibling(lint->module, theirs);
        ours = node_next_sibling(lint->module, ours);
    }
    return NULL;
}

static const char *compare(const lint_context *lint, const symbol_entry *function,
                           const signature *prototype)
{
    const signature callee = signature_read(lint->symbols, function->declared->node);
    const char *difference =
        compare_lists(lint, callee.parameters, prototype->parameters, "takes", "argument");

    return difference
               ? difference
               : compare_lists(lint, callee.results, prototype->results, "returns", "result");
}

/* Follows a pointer back to the functions that it can hold. */
typedef struct tracer {
    lint_context *lint;
    signature prototype;
    index_list pending; /* definitions */
    map seen;
    size_t sources;

    bool may_fit;    /* a function does, or the pointer has a source that is not known */
    bool may_be_any; /* it is loaded from a table that the program can change */
    const symbol_entry *misfit;
    bool has_several; /* misfits */
} tracer;

static void add_function(tracer *trace, const symbol_entry *function)
{
    if (!function || function->declared->kind != PTX_SYMBOL_FUNCTION ||
        !compare(trace->lint, function, &trace->prototype))
        trace->may_fit = true;
    else if (!trace->misfit)
        trace->misfit = function;
    else
        trace->has_several |= function != trace->misfit;
}

static void add_definition(tracer *trace, uint32_t definition)
{
    if (definition == FLOW_UNTRACKED || ++trace->sources > MOST_SOURCES)
        trace->may_fit = true;
    else if ((*map_slot(trace->lint->memory, &trace->seen, definition))++ == 0)
        VECTOR_PUSH(trace->lint->memory, &trace->pending, definition);
}

/* A null pointer is no callee. */
static void add_operand(tracer *trace, const ir_operand *operand)
{
    if (operand->kind == IR_REGISTER && ir_is_bare(operand))
        add_definition(trace, flow_definition_read(trace->lint->flow, operand));
    else if (operand->kind != IR_INTEGER || operand->bits != 0)
        add_function(trace, ir_symbol(trace->lint->code, operand));
}

static void add_table(tracer *trace, const flow_value *address)
{
    const lint_context *lint = trace->lint;
    const symbol_entry *table = flow_variable_of(lint->flow, address);

    if (!table || !table->declared->definition.id ||
        !node_child(lint->module, table->declared->definition, PTX_FIELD_INITIALIZER).id) {
        trace->may_fit = true;
        return;
    }

    initial_cursor cursor = initializer_start(lint->memory, lint->symbols, *table->declared);

    trace->may_be_any |= table->declared->space != ISA_SPACE_CONST;
    for (initial_item item; !trace->may_fit && initializer_next(&cursor, &item);) {
        if (++trace->sources > MOST_SOURCES)
            trace->may_fit = true;
        else if (item.name.id && (address->known != FLOW_ALL_BITS || address->bits == item.offset))
            add_function(trace, item.target);
    }
}

static void add_write(tracer *trace, uint32_t writer)
{
    const ir_function *code = trace->lint->code;
    const ir_operand *operands = ir_operands(code, writer);
    const bool is_scalar = ir_signature(code, writer) && operands[0].kind == IR_REGISTER;
    flow_value address;

    switch (is_scalar ? ir_spelling(code, writer)->operation : ISA_OPERATION_NONE) {
    case ISA_OPERATION_select:
        add_operand(trace, &operands[1]);
        add_operand(trace, &operands[2]);
        break;
    case ISA_OPERATION_copy:
    case ISA_OPERATION_convert:
        add_operand(trace, &operands[1]);
        break;
    case ISA_OPERATION_load:
        address = flow_operand_value(trace->lint->flow, writer, ir_base(&operands[1]));
        add_table(trace, &address);
        break;
    default:
        trace->may_fit = true;
    }
}

static bool any_function_fits(const tracer *trace)
{
    const lint_context *lint = trace->lint;
    const bool *is_taken = ir_call_graph_of(lint->program)->is_address_taken;

    FOR_EACH_CHILD(statement, lint->module, lint->module->root) {
        const symbol_entry *function = node_kind(lint->module, statement) == PTX_NODE_FUNCTION
                                           ? symbol_of(lint->symbols, statement)
                                           : NULL;

        if (function && is_taken[symbol_id(lint->symbols, function)] &&
            !compare(lint, function, &trace->prototype))
            return true;
    }
    return false;
}

static void check_call(lint_context *lint, uint32_t instruction, const ir_operand *pointer,
                       ptx_node prototype)
{
    const flow_definitions *all = flow_definitions_of(lint->flow);
    tracer trace = {.lint = lint, .prototype = signature_read(lint->symbols, prototype)};

    add_operand(&trace, pointer);
    while (trace.pending.count > 0 && !trace.may_fit) {
        const uint32_t definition = VECTOR_POP(&trace.pending);

        if (flow_is_write(all, definition))
            add_write(&trace, all->items[definition].instruction);
        for (uint32_t i = 0; !trace.may_fit && i < graph_degree(&all->inputs, definition); i++)
            add_definition(&trace, graph_targets(&all->inputs, definition)[i]);
    }
    if (trace.may_fit || !trace.misfit || (trace.may_be_any && any_function_fits(&trace)))
        return;
    lint_report_at(lint, instruction, "the prototype fits %s: '%s' %s",
                   trace.has_several ? "none of the possible callees" : "no possible callee",
                   symbol_name(lint->symbols, trace.misfit),
                   compare(lint, trace.misfit, &trace.prototype));
    lint_note(lint, trace.misfit->declared->node, "it is declared here");
}

static void check(lint_context *lint)
{
    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        const ir_call call = ir_call_of(lint->code, i);
        const symbol_entry *prototype =
            call.prototype ? ir_symbol(lint->code, call.prototype) : NULL;

        if (prototype && prototype->declared->kind == PTX_SYMBOL_CALL_PROTOTYPE &&
            flow_can_run(lint->flow, i))
            check_call(lint, i, call.callee, prototype->declared->node);
    }
}

#define EXAMPLE(type)                                                                              \
    ".func clear(.reg .b64 %pointer)\n"                                                            \
    "{\n"                                                                                          \
    "    st.u32 [%pointer], 0;\n"                                                                  \
    "    ret;\n"                                                                                   \
    "}\n"                                                                                          \
    ".visible .entry k(.param ." type " out)\n"                                                    \
    "{\n"                                                                                          \
    "    .reg .b64 %callee;\n"                                                                     \
    "    .reg ." type " %out;\n"                                                                   \
    "    ld.param." type " %out, [out];\n"                                                         \
    "    mov.u64 %callee, clear;\n"                                                                \
    "    shape: .callprototype _ (.reg ." type " _);\n"                                            \
    "    call %callee, (%out), shape;\n"                                                           \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_call_prototype_mismatch = {
    .name = "call-prototype-mismatch",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "The prototype of an indirect call fits no function that it can reach",
    .explanation =
        "ptxas passes the arguments of an indirect call as its `.callprototype` says, and does not "
        "compare that with the callee, which then reads other registers. The rule follows the "
        "pointer back through `mov`, `selp` and loads from initialised tables. It reports the call "
        "if each function that it finds differs in the number or the sizes of its arguments or "
        "results.\n\n"
        "It is silent when the pointer may come from anywhere else. A table in global memory can "
        "be changed, so it may hold any function whose address the module takes.",
    .bad_example = EXAMPLE("b32"),
    .good_example = EXAMPLE("b64"),
    .concerns = is_call,
    .follows_calls = true,
    .check_function = check,
};
