#include "analysis/unwritten.h"
#include "analysis/values.h"
#include "lint/lint.h"

/* Compilers copy, pack, select and store undefined values on purpose, but don't compute with them.
 */
static bool computes(const isa_spelling *spelling)
{
    switch (spelling->opcode) {
    case ISA_OP_add:
    case ISA_OP_sub:
    case ISA_OP_mul:
    case ISA_OP_mad:
    case ISA_OP_fma:
    case ISA_OP_div:
    case ISA_OP_rem:
    case ISA_OP_min:
    case ISA_OP_max:
    case ISA_OP_setp:
        return true;
    default:
        return isa_has_effect(spelling, ISA_EFFECT_reads_carry);
    }
}

static void report(lint_context *lint, uint32_t instruction, const flow_reference *read,
                   uint32_t later_write)
{
    const flow_function *flow = lint->flow;
    const flow_instruction *at = &flow->instructions[instruction];

    if (read->reg == FLOW_CARRY)
        lint_report(lint, at->node, "'%s' reads the carry flag before anything sets it",
                    at->spelling->text);
    else
        lint_report(lint, read->name, "'%s' is read before anything writes it",
                    node_text(lint->module, read->name));
    if (later_write != FLOW_NONE)
        lint_note(lint, flow->instructions[flow->definitions->items[later_write].instruction].node,
                  "this write comes too late for the first turn of the loop");
    else if (read->reg == FLOW_CARRY)
        lint_note(lint, NO_NODE, "only an instruction with '.cc' sets it");
    else
        lint_note(lint, flow->registers[read->reg]->declared->node,
                  "it is declared here, and no write of it leads to the read");
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_write_range ranges = flow_write_ranges(flow);
    uint32_t *reported_at = flow_none_array(lint->memory, flow->register_count);

    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        const bool needs_values =
            flow->instructions[i].is_described && computes(flow->instructions[i].spelling);

        FOR_EACH_REFERENCE(read, flow, i) {
            if (read->is_write || !(needs_values || read->is_guard || read->is_address) ||
                !flow_is_unwritten(flow, &ranges, i, read) || reported_at[read->reg] == i ||
                !flow_can_run(flow, i))
                continue;
            reported_at[read->reg] = i;
            report(lint, i, read, ranges.first[flow_definition_at(flow, read)]);
        }
    }
}

const lint_rule lint_uninit_read = {
    .name = "uninit-read",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "A register is used before anything writes it",
    .explanation =
        "A register starts with whatever the hardware left in it, which is often 0 in a test and "
        "something else later. A register or the carry flag is reported when no path from the "
        "function's entry writes it before the instruction first runs, and it is a guard, an "
        "address, or a source of `add`, `sub`, `mul`, `mad`, `fma`, `div`, `rem`, `min`, `max`, "
        "`setp` or an instruction that takes a carry.\n\n"
        "Nothing is said when any path has a write, even a guarded one. Copies, packs, selects, "
        "conversions, shuffles, stored data and matrix operands are not checked, as compilers "
        "leave undefined values there on purpose.",
    .bad_example = ".entry count()\n"
                   "{\n"
                   "    .reg .b32 %i;\n"
                   "    .reg .pred %more;\n"
                   "again:\n"
                   "    add.u32 %i, %i, 1;\n"
                   "    setp.lt.u32 %more, %i, 8;\n"
                   "    @%more bra again;\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".entry count()\n"
                    "{\n"
                    "    .reg .b32 %i;\n"
                    "    .reg .pred %more;\n"
                    "    mov.u32 %i, 0;\n"
                    "again:\n"
                    "    add.u32 %i, %i, 1;\n"
                    "    setp.lt.u32 %more, %i, 8;\n"
                    "    @%more bra again;\n"
                    "    ret;\n"
                    "}\n",
    .check_function = check,
};
