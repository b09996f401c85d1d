#include "analysis/values/values.h"
#include "ir/call.h"
#include "ir/decode.h"
#include "lint/lint.h"
#include "lint/order.h"

/* Made when it is first needed, since most modules have no finding. */
typedef struct module_reads {
    bool *is_read; /* by symbol: of a `.param` variable, its value; of a function, its result */
} module_reads;

static bool is_used_again(const symbol_entry *symbol)
{
    return symbol && (symbol->use_count > 1 || symbol->declared->kind == PTX_SYMBOL_RESULT);
}

/* LLVM loads the result of every call, so a load counts only if its register is named again. */
static bool is_idle_load(const ir_function *code, uint32_t instruction)
{
    FOR_EACH_REGISTER(operand, code, instruction) {
        if (operand->is_written && is_used_again(ir_symbol(code, operand)))
            return false;
    }
    return ir_spelling(code, instruction)->operation == ISA_OPERATION_load;
}

static void mark_read_parameters(const ir_function *code, uint32_t instruction, bool *is_read)
{
    if (ir_spelling(code, instruction)->operation == ISA_OPERATION_store ||
        is_idle_load(code, instruction))
        return;
    FOR_EACH_OPERAND(operand, code, instruction) {
        if (operand->kind == IR_VARIABLE && operand->is_read)
            is_read[operand->symbol] = true;
    }
}

static void mark_read_callee(const ir_function *code, uint32_t instruction, bool *is_read)
{
    const ir_call call = ir_call_of(code, instruction);

    if (!call.results || !ir_direct_callee(code, &call))
        return;
    FOR_EACH_PART(result, call.results) {
        is_read[call.callee->symbol] |= result->kind == IR_VARIABLE
                                            ? is_read[result->symbol]
                                            : is_used_again(ir_symbol(code, result));
    }
}

static void find_reads(const lint_context *lint, bool *is_read)
{
    FOR_EACH_CHILD(function, lint->module, lint->module->root) {
        if (!ir_has_body(lint->module, function))
            continue;

        const ir_function *code = ir_decode(arena_child(lint->memory), lint->program, function);

        for (uint32_t i = 0; i < code->instruction_count; i++)
            mark_read_parameters(code, i, is_read);
        for (uint32_t i = 0; i < code->instruction_count; i++)
            mark_read_callee(code, i, is_read);
        arena_free(code->memory);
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
        find_reads(lint, reads->is_read);
    }
    return reads->is_read[symbol_id(lint->symbols, lint->function)];
}

/* Taking the address of a `.param` result counts as writing it. */
static bool may_write(const ir_function *code, uint32_t instruction, const symbol_entry *result)
{
    FOR_EACH_OPERAND(operand, code, instruction) {
        if (ir_symbol(code, operand) == result &&
            (operand->is_written || operand->kind != IR_REGISTER))
            return true;
    }
    return false;
}

/* Compilers put nothing after a call that never returns, and may not declare it so. */
static bool can_return_at(flow_function *flow, uint32_t at)
{
    if (at < flow->code->instruction_count)
        return ir_has_effect(flow->code, at, ISA_EFFECT_returns) && flow_can_run(flow, at);
    if (!flow_block_is_reachable(flow, flow->code->closing_brace))
        return false;
    if (at == 0)
        return true;

    const ir_call call = ir_call_of(flow->code, at - 1);

    return !call.callee || call.results;
}

#define MESSAGE "'%s' returns here without writing its result '%s'"

static void report_return(lint_context *lint, uint32_t at, const symbol_entry *result)
{
    const char *function = symbol_name(lint->symbols, lint->function);
    const char *name = symbol_name(lint->symbols, result);
    const ptx_node body = node_last_child(lint->module, lint->function->declared->definition);
    ptx_span span;

    if (at < lint->flow->code->instruction_count)
        lint_report(lint, lint->flow->code->instructions[at].node, MESSAGE, function, name);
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
    bool *writes = ARENA_ARRAY(lint->memory, bool, flow->code->instruction_count);
    bool is_faulty = false;

    for (uint32_t i = 0; i < flow->code->instruction_count; i++)
        writes[i] = may_write(flow->code, i, result);

    const bool *is_written = lint_mark_followers(flow, writes);

    for (uint32_t i = 0; i <= flow->code->instruction_count; i++) {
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
        work += (size_t)lint->flow->code->instruction_count + lint->flow->code->operand_count;
    }
}

#define EXAMPLE(write)                                                                             \
    ".func (.reg .b32 %result) share(.reg .b32 %parts)\n"                                          \
    "{\n"                                                                                          \
    "    .reg .pred %some;\n"                                                                      \
    "    setp.ne.u32 %some, %parts, 0;\n"                                                          \
    "    @%some bra divide;\n" write "    ret;\n"                                                  \
    "divide:\n"                                                                                    \
    "    div.u32 %result, 100, %parts;\n"                                                          \
    "    ret;\n"                                                                                   \
    "}\n"                                                                                          \
    ".entry k(.param .u64 out)\n"                                                                  \
    "{\n"                                                                                          \
    "    .reg .b64 %out;\n"                                                                        \
    "    .reg .b32 %value;\n"                                                                      \
    "    ld.param.u64 %out, [out];\n"                                                              \
    "    call (%value), share, (0);\n"                                                             \
    "    st.global.u32 [%out], %value;\n"                                                          \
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
    .good_example = EXAMPLE("    mov.u32 %result, 0;\n"),
    .is_about_results = true,
    .check_function = check,
};
