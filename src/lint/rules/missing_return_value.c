#include "analysis/values.h"
#include "lint/paths.h"

/* Made when it is first needed, since most modules have no finding. */
typedef struct module_reads {
    bool *is_read; /* by symbol: of a `.param` variable, its value; of a function, its result */
} module_reads;

/* LLVM loads the result of every call, so a load counts only if its register is named again. */
static bool is_named_again(const lint_context *lint, ptx_node operand)
{
    FOR_EACH_DESCENDANT(node, lint->module, operand) {
        const symbol_entry *symbol = symbol_of(lint->symbols, node);

        if (symbol && (symbol->use_count > 1 || symbol->declared->kind == PTX_SYMBOL_RESULT))
            return true;
    }
    return false;
}

static void mark_read_parameters(const lint_context *lint, ptx_node instruction, bool *is_read)
{
    const ptx_module *module = lint->module;
    const isa_opcode opcode = sema_spelling_of(lint->decoder, instruction)->opcode;
    const ptx_node destination = node_child(module, instruction, PTX_FIELD_OPERAND);

    if (opcode == ISA_OP_ld && !is_named_again(lint, destination))
        return;
    for (ptx_node node = walk_skip(module, instruction, destination); node.id;
         node = walk_next(module, instruction, node)) {
        const symbol_entry *symbol = symbol_of(lint->symbols, node);

        if (symbol && symbol->declared->space == ISA_SPACE_PARAM)
            is_read[symbol_id(lint->symbols, symbol)] = true;
    }
}

static void mark_read_callee(const lint_context *lint, ptx_node instruction, bool *is_read)
{
    const ptx_module *module = lint->module;
    const ptx_node results = node_child(module, instruction, PTX_FIELD_OPERAND);
    const symbol_entry *callee = symbol_of(lint->symbols, node_next(module, results));

    if (sema_spelling_of(lint->decoder, instruction)->opcode != ISA_OP_call || !callee)
        return;
    FOR_EACH_CHILD(result, module, results) {
        const symbol_entry *symbol = symbol_of(lint->symbols, result);

        if (symbol && (symbol->declared->kind == PTX_SYMBOL_RESULT ||
                       (symbol_is_register(symbol) ? symbol->use_count > 1
                                                   : is_read[symbol_id(lint->symbols, symbol)])))
            is_read[symbol_id(lint->symbols, callee)] = true;
    }
}

static void visit_instructions(const lint_context *lint,
                               void (*visit)(const lint_context *, ptx_node, bool *), bool *is_read)
{
    FOR_EACH_DESCENDANT(node, lint->module, lint->module->root) {
        if (node_kind(lint->module, node) == PTX_NODE_INSTRUCTION)
            visit(lint, node, is_read);
    }
}

static bool result_matters(lint_context *lint)
{
    const ptx_linkage linkage = lint->function->declared->linkage;
    module_reads *reads = lint_module_state(lint, sizeof *reads);

    if (linkage == PTX_LINKAGE_VISIBLE || linkage == PTX_LINKAGE_WEAK)
        return true;
    if (!reads->is_read) {
        reads->is_read = ARENA_ARRAY(lint_module_memory(lint), bool, lint->symbols->symbols.count);
        visit_instructions(lint, mark_read_parameters, reads->is_read);
        visit_instructions(lint, mark_read_callee, reads->is_read);
    }
    return reads->is_read[symbol_id(lint->symbols, lint->function)];
}

/* Taking the address of a `.param` result counts as writing it. */
static bool may_write(const flow_function *flow, uint32_t index, const symbol_entry *result)
{
    const flow_instruction *instruction = &flow->instructions[index];

    if (symbol_is_register(result) && instruction->spelling->signature_count > 0) {
        FOR_EACH_REFERENCE(reference, flow, index) {
            if (reference->is_write && flow->registers[reference->reg] == result)
                return true;
        }
        return false;
    }
    if (instruction->spelling->opcode == ISA_OP_ld)
        return false;
    FOR_EACH_DESCENDANT(node, flow->module, instruction->node) {
        if (symbol_of(flow->symbols, node) == result)
            return true;
    }
    return false;
}

/* Compilers put nothing after a call that never returns, and may not declare it so. */
static bool can_return_at(flow_function *flow, uint32_t at)
{
    if (at < flow->instruction_count)
        return isa_has_effect(flow->instructions[at].spelling, ISA_EFFECT_returns) &&
               flow_can_run(flow, at);
    if (!flow_block_is_reachable(flow, flow->closing_brace))
        return false;
    if (at == 0 || flow->instructions[at - 1].spelling->opcode != ISA_OP_call)
        return true;
    return node_kind(flow->module,
                     node_first_child(flow->module, flow->instructions[at - 1].node)) !=
           PTX_NODE_NAME;
}

#define MESSAGE "'%s' returns here without writing its result '%s'"

static void report_return(lint_context *lint, uint32_t at, const symbol_entry *result)
{
    const char *function = symbol_name(lint->symbols, lint->function);
    const char *name = symbol_name(lint->symbols, result);
    const ptx_node body = node_last_child(lint->module, lint->function->declared->definition);
    ptx_span span;

    if (at < lint->flow->instruction_count)
        lint_report(lint, lint->flow->instructions[at].node, MESSAGE, function, name);
    else if (lint->module->revision == 0 && node_place(lint->module, body, &span))
        lint_report_span(lint, (ptx_span){span.end - 1, span.end}, MESSAGE, function, name);
    else
        lint_report(lint, body, MESSAGE, function, name);
    lint_note(lint, result->declared->node, "'%s' is declared here", name);
}

/* An empty C++ struct is an array of one byte, which compilers need not write. */
static bool holds_data(const lint_context *lint, const symbol_entry *result)
{
    return !symbol_is_range(lint->symbols, result) &&
           !(result->declared->is_array && result->declared->size <= 1);
}

/* Returns whether it found a fault. */
static bool check_result(lint_context *lint, const symbol_entry *result)
{
    flow_function *flow = lint->flow;
    bool *writes = ARENA_ARRAY(lint->memory, bool, flow->instruction_count);
    bool is_faulty = false;

    for (uint32_t i = 0; i < flow->instruction_count; i++)
        writes[i] = may_write(flow, i, result);

    const bool *is_written = lint_mark_followers(flow, writes);

    for (uint32_t i = 0; i <= flow->instruction_count; i++) {
        if (!is_written[i] && can_return_at(flow, i) && result_matters(lint)) {
            report_return(lint, i, result);
            is_faulty = true;
        }
    }
    return is_faulty;
}

static void check(lint_context *lint)
{
    const ptx_module *module = lint->module;
    const ptx_node results =
        node_child(module, lint->function->declared->definition, PTX_FIELD_RESULTS);
    size_t work = 0;

    FOR_EACH_CHILD(result, module, results) {
        const symbol_entry *symbol = symbol_of(lint->symbols, result);

        if (work > flow_work_limit(lint->flow)) {
            lint->flow->shortfall = "it has too many results";
            return;
        }
        if (holds_data(lint, symbol) && check_result(lint, symbol))
            return;
        work += (size_t)lint->flow->instruction_count + lint->flow->reference_count;
    }
}

#define EXAMPLE(early_result)                                                                      \
    ".visible .func (.param .f32 result) inverse(.param .f32 x)\n"                                 \
    "{\n"                                                                                          \
    "    .reg .pred %nonzero;\n"                                                                   \
    "    .reg .f32 %x;\n"                                                                          \
    "    ld.param.f32 %x, [x];\n"                                                                  \
    "    setp.neu.f32 %nonzero, %x, 0.0;\n"                                                        \
    "    @%nonzero bra divide;\n" early_result "    ret;\n"                                        \
    "divide:\n"                                                                                    \
    "    rcp.rn.f32 %x, %x;\n"                                                                     \
    "    st.param.f32 [result], %x;\n"                                                             \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_missing_return_value = {
    .name = "missing-return-value",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "A function returns without writing its result",
    .explanation =
        "The caller then reads whatever the return parameter happens to hold. The rule reports a "
        "reachable `ret`, or closing brace, when no path to it writes any part of the result.\n\n"
        "It is silent for a function that is neither `.visible` nor `.weak` and whose result no "
        "caller uses, as optimisers drop such results, and for an array of one byte, which is how "
        "C++ returns an empty struct. A closing brace right after a call with no "
        "result is taken to mean that the callee never returns.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    st.param.f32 [result], %x;\n"),
    .check_function = check,
};
