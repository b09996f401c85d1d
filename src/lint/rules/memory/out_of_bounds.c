#include <inttypes.h>

#include "analysis/values/accesses.h"
#include "lint/evidence.h"

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void report(lint_context *lint, const flow_access *access)
{
    const ir_instruction *at = &lint->flow->code->instructions[access->instruction];
    const symbol_entry *variable = flow_variable_of(lint->flow, &access->address);
    const char *name = symbol_name(lint->symbols, variable);

    lint_report(lint, access->operand->node,
                "'%s' %s %" PRIu32 " byte%s at offset %" PRId64 " of '%s', which has %" PRIu64
                " byte%s",
                at->form->spelling->text, access->role == ISA_ROLE_LOAD ? "reads" : "writes",
                access->size, plural(access->size), (int64_t)access->address.bits, name,
                variable->declared->size, plural(variable->declared->size));
    lint_note_origin(lint, &access->address, at->node);
    lint_note(lint, variable->declared->node, "'%s' is declared here", name);
}

static void check(lint_context *lint)
{
    const flow_accesses *accesses = flow_accesses_of(lint->flow);

    for (size_t i = 0; i < accesses->count; i++) {
        if (flow_is_out_of_bounds(lint->flow, &accesses->items[i]))
            report(lint, &accesses->items[i]);
    }
}

const lint_rule lint_out_of_bounds = {
    .name = "out-of-bounds",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An access at a constant offset lies outside its variable",
    .explanation =
        "Such an access reads or overwrites whatever ptxas placed next to the variable, and seldom "
        "faults. It is reported when it can be reached and its address is a variable or parameter "
        "of known size plus a constant, directly or through `mov`, `add` and `cvta`.\n\n"
        "Nothing is said of unsized arrays, of `.extern .shared` variables, of an offset with a "
        "run-time part, or of an address that is only computed.",
    .bad_example = ".entry widen(.param .u32 count)\n"
                   "{\n"
                   "    .reg .b64 %rd;\n"
                   "    ld.param.u64 %rd, [count];\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".entry widen(.param .u32 count)\n"
                    "{\n"
                    "    .reg .b64 %rd;\n"
                    "    ld.param.u32 %rd, [count];\n"
                    "    ret;\n"
                    "}\n",
    .concerns = lint_takes_address,
    .check_function = check,
};
