/* The conditions are those under which ptxas 13.2 says "'setmaxnreg' ignored". */
#include "analysis/values/values.h"
#include "ir/call.h"
#include "ir/call_graph.h"
#include "lint/lint.h"
#include "lint/order.h"
#include "resolve/declaration.h"

enum {
    MOST_CALLS_SEARCHED = 8, /* for recursion */
    REGISTERS_PER_MULTIPROCESSOR = 65536,
    LONGEST_PLAIN_VECTOR = 4,
    OTHER_REGISTERS = 32 /* that a thread needs beside its matrices, at most */
};

static bool sets_register_count(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_set_register_count;
}

/* Matrices must lie in registers. If they leave room for only one block on a multiprocessor, ptxas
 * takes that as if `.minnctapersm 1` said so. */
static bool may_fill_multiprocessor(const lint_context *lint)
{
    const ir_function *code = lint->code;
    bool *is_counted = ARENA_ARRAY(lint->memory, bool, code->register_count);
    size_t count = 0;

    for (uint32_t i = 0; i < code->operand_count; i++) {
        if (code->operands[i].kind != IR_VECTOR || code->operands[i].count <= LONGEST_PLAIN_VECTOR)
            continue;
        FOR_EACH_PART(part, &code->operands[i]) {
            if (part->kind == IR_REGISTER && !is_counted[part->reg]) {
                is_counted[part->reg] = true;
                count++;
            }
        }
    }
    return count > 0 && 2 * (count + OTHER_REGISTERS) * lint->flow->launch.threads >
                            REGISTERS_PER_MULTIPROCESSOR;
}

static bool has_register_count(const lint_context *lint)
{
    if (function_directive(lint->module, lint->function, ".maxnreg").id)
        return true;
    return lint->flow->launch.threads > 0 &&
           (function_directive(lint->module, lint->function, ".minnctapersm").id ||
            may_fill_multiprocessor(lint));
}

static bool is_recursive(const lint_context *lint, const symbol_entry *function)
{
    const digraph *calls = &ir_call_graph_of(lint->program)->calls;
    const uint32_t id = symbol_id(lint->symbols, ir_without_alias(lint->symbols, function));
    bool *is_reached = ARENA_ARRAY(lint->memory, bool, calls->count);

    FOR_EACH_TARGET(callee, calls, id)
        is_reached[*callee] = true;
    graph_flood(lint->memory, calls, is_reached);
    return is_reached[id];
}

/* What kind of call the kernel makes that ptxas cannot see through; NULL if it makes none. */
static const char *find_open_call(const lint_context *lint, uint32_t *instruction)
{
    size_t searched = 0;

    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        const ir_call call = ir_call_of(lint->code, i);
        const symbol_entry *callee = ir_direct_callee(lint->code, &call);

        if (!call.callee || !lint_is_opaque(lint->code, i) || !flow_can_run(lint->flow, i))
            continue;
        *instruction = i;
        if (!callee)
            return "an indirect call";
        if (!callee->declared->definition.id)
            return "a call into another module";
        if (searched++ < MOST_CALLS_SEARCHED && is_recursive(lint, callee))
            return "a recursive call";
    }
    return NULL;
}

static void report_first(lint_context *lint, uint32_t first)
{
    const char *name = symbol_name(lint->symbols, lint->function);
    uint32_t call;

    if (!has_register_count(lint)) {
        lint_report_at(
            lint, first,
            "ptxas drops 'setmaxnreg', as nothing fixes the registers that '%s' starts with", name);
        lint_note(lint, NO_NODE,
                  "give the kernel '.maxnreg', or '.minnctapersm' with '.maxntid' or '.reqntid'; "
                  "in CUDA, '__launch_bounds__(threads, blocks)'");
        return;
    }

    const char *kind = find_open_call(lint, &call);

    if (kind) {
        lint_report_at(lint, first, "ptxas drops 'setmaxnreg', as '%s' makes %s", name, kind);
        lint_note_at(lint, call, "this is the call");
    }
}

static void check(lint_context *lint)
{
    for (uint32_t i = 0; lint_is_kernel(lint) && i < lint->code->instruction_count; i++) {
        if (sets_register_count(ir_spelling(lint->code, i)) && flow_can_run(lint->flow, i)) {
            report_first(lint, i);
            return;
        }
    }
}

#define EXAMPLE(directives)                                                                        \
    ".visible .entry k() .maxntid 384" directives "\n"                                             \
    "{\n"                                                                                          \
    "    setmaxnreg.dec.sync.aligned.u32 40;\n"                                                    \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_setmaxnreg_ignored = {
    .name = "setmaxnreg-ignored",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "ptxas will drop the kernel's setmaxnreg instructions",
    .explanation =
        "ptxas keeps `setmaxnreg` only if it knows how many registers a thread starts with: from "
        "`.maxnreg`, or from `.minnctapersm` together with `.maxntid` or `.reqntid`. It also drops "
        "it from a kernel that makes an indirect or recursive call, or one into another module. It "
        "mentions that only as information, and the roles of the kernel then all get the same "
        "registers. The rule reports the first `setmaxnreg` of such a kernel.\n\n"
        "It is silent when the kernel bounds its threads, and its matrices may leave room for only "
        "one block on a multiprocessor, which does for `.minnctapersm`. "
        "It cannot see the options of ptxas. `--maxrregcount` fixes the count too, and `-g` and "
        "`-c` always drop the instruction.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE(" .minnctapersm 1"),
    .concerns = sets_register_count,
    .follows_calls = true,
    .check_function = check,
};
