#include "analysis/values/accesses.h"
#include "lint/evidence.h"

static bool is_generic_access(const isa_spelling *spelling)
{
    const isa_operation operation = spelling->operation;

    return (operation == ISA_OPERATION_load || operation == ISA_OPERATION_store ||
            operation == ISA_OPERATION_atomic) &&
           spelling->space_count == 0;
}

/* A map from each instruction that makes an address with no base, such as a `cvta` of a value from
 * memory, to 1 + its index. Any other address without a base lost it where paths met. */
static map find_baseless_origins(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_definitions *definitions = flow_definitions_of(flow);
    map origins = {0};

    for (uint32_t index = 0; index < definitions->count; index++) {
        const uint32_t writer = definitions->items[index].instruction;
        const flow_value *value = flow_value_of(flow, index);

        if (writer != NO_INDEX && !value->base &&
            value->origin.id == flow->code->instructions[writer].node.id)
            *map_slot(lint->memory, &origins, value->origin.id) = writer + 1;
    }
    return origins;
}

static bool has_one_origin(const flow_function *flow, const map *baseless,
                           const flow_access *access)
{
    const uint32_t origin = map_get(baseless, access->address.origin.id);

    return access->address.base ||
           (origin && flow_instruction_dominates(flow, origin - 1, access->instruction));
}

static void check(lint_context *lint)
{
    if (lint_is_debug_build(lint))
        return;

    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    const map baseless = find_baseless_origins(lint);

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        const ir_instruction *instruction = &flow->code->instructions[access->instruction];
        const flow_value *address = &access->address;

        if (!is_generic_access(instruction->form->spelling) ||
            (i > 0 && access[-1].instruction == access->instruction) ||
            (address->sources & FLOW_FROM_PEER) ||
            !(flow_is_address(address) || address->form == FLOW_ARGUMENT) ||
            flow_is_wrong_space(flow, address, ISA_SPACE_GENERIC) ||
            !has_one_origin(flow, &baseless, access))
            continue;
        /* A pointer that the host passes can only be to global memory. */
        lint_report(lint, instruction->node,
                    "this access is generic, but its address is always in '%s' memory",
                    isa_space_name(address->space ? address->space : ISA_SPACE_GLOBAL));
        lint_note_origin(lint, address, instruction->node);
    }
}

#define EXAMPLE(store)                                                                             \
    ".visible .entry k(.param .u64 out)\n"                                                         \
    "{\n"                                                                                          \
    "    .reg .b64 %out;\n"                                                                        \
    "    ld.param.u64 %out, [out];\n" store "    ret;\n"                                           \
    "}\n"

const lint_rule lint_generic_access = {
    .name = "generic-access",
    .group = LINT_PERFORMANCE,
    .summary = "An access is generic although its state space is known",
    .explanation = "A generic `ld`, `st`, `atom` or `red` finds its state space at run time, takes "
                   "a full-width address, and may alias accesses to any space. The rule reports "
                   "one whose address comes from a variable, a `cvta` to generic or a pointer "
                   "parameter of a kernel.\n\n"
                   "It is silent for pointers that are loaded from memory, passed to a `.func` or "
                   "differ between paths, for what address-space-mismatch reports, and under "
                   "`.target debug`.",
    .bad_example = EXAMPLE("    st.u32 [%out], 0;\n"),
    .good_example = EXAMPLE("    cvta.to.global.u64 %out, %out;\n"
                            "    st.global.u32 [%out], 0;\n"),
    .concerns = is_generic_access,
    .check_function = check,
};
