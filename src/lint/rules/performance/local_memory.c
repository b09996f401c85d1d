#include "analysis/values/accesses.h"
#include "lint/lint.h"

static void check(lint_context *lint)
{
    if (lint_is_debug_build(lint))
        return;

    const flow_accesses *accesses = flow_accesses_of(lint->flow);
    map *reported = lint_module_state(lint, sizeof *reported);

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        const symbol_entry *variable = flow_variable_of(lint->flow, &access->address);

        if (!variable || variable->declared->space != ISA_SPACE_LOCAL ||
            access->address.known == FLOW_ALL_BITS ||
            (*map_slot(lint_module_memory(lint), reported, access->address.base))++ > 0)
            continue;
        lint_report(lint, variable->declared->node,
                    "'%s' is indexed at run time, so it cannot be kept in registers",
                    symbol_name(lint->symbols, variable));
        lint_note(lint, access->operand->node, "this offset is not a constant");
    }
}

static bool concerns(const isa_spelling *spelling)
{
    return isa_has_effect(spelling, ISA_EFFECT_reads_memory | ISA_EFFECT_writes_memory) &&
           (spelling->spaces[0] == ISA_SPACE_LOCAL || spelling->spaces[0] == ISA_SPACE_GENERIC);
}

const lint_rule lint_local_memory = {
    .name = "local-memory",
    .group = LINT_PERFORMANCE,
    .summary = "A .local variable is indexed at run time",
    .explanation =
        "Registers cannot be indexed, so such a variable lives in local memory, which is "
        "as slow as global memory when it misses the cache. It is reported once, at its "
        "declaration. Unroll the loop, select among the values, or index the parameter "
        "or constant that it was copied from.\n\n"
        "The rule is silent when every access has a constant offset, when the address "
        "is only passed to a call, and under `.target debug`.",
    .bad_example = ".visible .func (.reg .b32 %size) extent(.reg .b32 %w, .reg .b32 %h,\n"
                   "                                        .reg .b32 %axis)\n"
                   "{\n"
                   "    .local .align 8 .b32 sizes[2];\n"
                   "    .reg .b64 %at;\n"
                   "    st.local.v2.b32 [sizes], {%w, %h};\n"
                   "    mov.u64 %at, sizes;\n"
                   "    mad.wide.u32 %at, %axis, 4, %at;\n"
                   "    ld.local.b32 %size, [%at];\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".visible .func (.reg .b32 %size) extent(.reg .b32 %w, .reg .b32 %h,\n"
                    "                                        .reg .b32 %axis)\n"
                    "{\n"
                    "    .reg .pred %first;\n"
                    "    setp.eq.u32 %first, %axis, 0;\n"
                    "    selp.b32 %size, %w, %h, %first;\n"
                    "    ret;\n"
                    "}\n",
    .concerns = concerns,
    .check_function = check,
};
