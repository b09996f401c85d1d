#include "check/context.h"
#include "lint/lint.h"

/* NULL for what has a use besides being named: parameters, kernels and debug data. */
static const char *noun_for(const symbol_entry *symbol)
{
    switch (symbol->declared->kind) {
    case PTX_SYMBOL_VARIABLE:
        return symbol_is_register(symbol) ? "register" : "variable";
    case PTX_SYMBOL_FUNCTION:
        return "function";
    case PTX_SYMBOL_LABEL:
        return "label";
    case PTX_SYMBOL_CALL_PROTOTYPE:
        return "call prototype";
    case PTX_SYMBOL_CALL_TARGETS:
    case PTX_SYMBOL_BRANCH_TARGETS:
        return "list of targets";
    default:
        return NULL;
    }
}

static void check(lint_context *lint)
{
    for (uint32_t id = 1; id < lint->symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(lint->symbols, id);
        const symbol_facts *declared = symbol->declared;
        const char *noun = noun_for(symbol), *name = symbol_name(lint->symbols, symbol);

        if (symbol->use_count > 0 || !noun || declared->is_faulty ||
            (declared->linkage != PTX_LINKAGE_NONE && declared->linkage != PTX_LINKAGE_EXTERN) ||
            map_get(&lint->symbols->conflicts, declared->node.id))
            continue;
        if (symbol_is_range(lint->symbols, symbol))
            lint_report(lint, declared->node, "no %s of '%s<%u>' is ever used", noun, name,
                        symbol->index);
        else
            lint_report(lint, name_node_of(lint->module, declared->node), "%s '%s' is never used",
                        noun, name);
    }
}

#define EXAMPLE(declarations)                                                                      \
    ".visible .entry k()\n"                                                                        \
    "{\n" declarations "    mov.u32 %ticks, %clock;\n"                                             \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_unused_declaration = {
    .name = "unused-declaration",
    .group = LINT_TIDINESS,
    .summary = "A register, variable, function or label is never used",
    .explanation = "In PTX written by hand this is often left over from an edit, or a sign that "
                   "another name was used by mistake. A range such as `%r<8>` is reported only if "
                   "none of its registers is used.\n\n"
                   "The rule is silent for kernels, for parameters, and for what is `.visible`, "
                   "`.weak` or `.common`. A name in an initialiser or in debug data is a use.",
    .bad_example = EXAMPLE("    .reg .b32 %ticks, %spare;\n"),
    .good_example = EXAMPLE("    .reg .b32 %ticks;\n"),
    .check_module = check,
};
