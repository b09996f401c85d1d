#include <inttypes.h>

#include "analysis/values/accesses.h"
#include "lint/evidence.h"

static void note_base(lint_context *lint, const flow_access *access, uint32_t alignment)
{
    const symbol_entry *base = symbol_at(lint->symbols, access->address.base);

    lint_note_origin(lint, &access->address,
                     lint->flow->code->instructions[access->instruction].node);
    lint_note(lint, base->declared->node,
              access->address.is_pointee ? "'%s' points to a multiple of %" PRIu32
                                         : "'%s' is declared with an alignment of %" PRIu32,
              symbol_name(lint->symbols, base), alignment);
}

/* The variables whose addresses' bits the function looks at, as to choose a width at run time. */
static map find_inspected(lint_context *lint)
{
    flow_function *flow = lint->flow;
    map inspected = {0};

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const isa_operation operation = ir_spelling(flow->code, i)->operation;

        if (operation != ISA_OPERATION_and && operation != ISA_OPERATION_or &&
            operation != ISA_OPERATION_remainder)
            continue;
        FOR_EACH_REGISTER(read, flow->code, i) {
            const uint32_t base = flow_value_of(flow, flow_definition_read(flow, read))->base;

            if (base)
                *map_slot(lint->memory, &inspected, base) = true;
        }
    }
    return inspected;
}

static void check_access(lint_context *lint, const flow_access *access, const map *inspected)
{
    const flow_function *flow = lint->flow;
    const flow_value *address = &access->address;
    const uint32_t promised = flow_base_alignment(flow, address);
    const uint32_t needed = access->alignment;

    if (promised == 0 || flow_is_wrong_space(flow, address, access->space) ||
        flow_is_out_of_bounds(flow, access))
        return;

    const char *opcode = ir_spelling(flow->code, access->instruction)->text;
    const symbol_entry *variable = flow_variable_of(flow, address);
    const unsigned needed_bits = flow_trailing_zeros(needed);
    const unsigned sure_bits =
        flow_fewer(needed_bits, flow_fewer(address->known, flow_trailing_zeros(promised)));
    const uint64_t excess = address->bits & flow_low_bits(sure_bits);

    if (excess != 0) {
        lint_report(lint, access->operand->node,
                    "'%s' needs an address that is a multiple of %" PRIu32
                    ", but this one is %" PRIu64 " past a multiple of %" PRIu64,
                    opcode, needed, excess, flow_low_bits(sure_bits) + 1);
        note_base(lint, access, promised);
    } else if (promised < needed && address->known >= needed_bits && variable &&
               variable->declared->linkage != PTX_LINKAGE_EXTERN &&
               !map_get(inspected, address->base)) {
        lint_report(lint, access->operand->node,
                    "'%s' needs an address that is a multiple of %" PRIu32
                    ", but '%s' may lie at any multiple of %" PRIu32,
                    opcode, needed, symbol_name(lint->symbols, variable), promised);
        note_base(lint, access, promised);
    }
}

static void check(lint_context *lint)
{
    const flow_accesses *accesses = flow_accesses_of(lint->flow);
    const map inspected = find_inspected(lint);

    for (size_t i = 0; i < accesses->count; i++)
        check_access(lint, &accesses->items[i], &inspected);
}

const lint_rule lint_misaligned_access = {
    .name = "misaligned-access",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An address is not a multiple of the size of the access",
    .explanation =
        "An access must be aligned to its whole size, which for a vector is that of all its "
        "elements. Otherwise the kernel faults, or the low bits of the address are dropped. An "
        "access that is based on a variable or a `.ptr .align` parameter is reported when the "
        "known low bits of its address are wrong. It is also reported when the variable is "
        "declared with less alignment than the access needs, as it then works only while the "
        "variables before it happen to leave it in the right place.\n\n"
        "Nothing is said when the low bits are unknown, or when out-of-bounds reports the access. "
        "An `.extern` variable or a `.ptr` parameter may be better aligned than it is declared, "
        "and so may a variable whose address the function tests with `and`, `or` or `rem`.",
    .bad_example = ".shared .align 16 .b8 tile[64];\n"
                   ".entry clear()\n"
                   "{\n"
                   "    st.shared.v2.u32 [tile+4], {0, 0};\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".shared .align 16 .b8 tile[64];\n"
                    ".entry clear()\n"
                    "{\n"
                    "    st.shared.v2.u32 [tile+8], {0, 0};\n"
                    "    ret;\n"
                    "}\n",
    .concerns = lint_takes_address,
    .check_function = check,
};
