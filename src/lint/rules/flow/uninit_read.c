#include "analysis/unwritten.h"
#include "analysis/values/values.h"
#include "lint/lint.h"

enum {
    LONGEST_CHAIN = 8 /* of copies */
};

/* Compilers copy, pack, select and store undefined values on purpose, but don't compute with them.
 */
static bool computes(const isa_spelling *spelling)
{
    switch (spelling->operation) {
    case ISA_OPERATION_add:
    case ISA_OPERATION_subtract:
    case ISA_OPERATION_multiply:
    case ISA_OPERATION_multiply_high:
    case ISA_OPERATION_divide:
    case ISA_OPERATION_remainder:
    case ISA_OPERATION_minimum:
    case ISA_OPERATION_maximum:
    case ISA_OPERATION_compare:
        return true;
    default:
        return isa_has_effect(spelling, ISA_EFFECT_reads_carry);
    }
}

/* The register that the instruction copies; else NULL. */
static const ir_operand *copied_by(const ir_function *code, uint32_t instruction)
{
    const ir_operand *operands = ir_operands(code, instruction);

    return ir_signature(code, instruction) &&
                   (ir_spelling(code, instruction)->operation == ISA_OPERATION_copy ||
                    code->instructions[instruction].form->operation.op == ISA_OPERATION_copy) &&
                   operands[0].kind == IR_REGISTER && operands[1].kind == IR_REGISTER
               ? &operands[1]
               : NULL;
}

/* Unoptimised code copies what a loop carries round before it computes with it. */
static const ir_operand *before_copies(flow_function *flow, const ir_operand *read)
{
    for (size_t length = 0; length < LONGEST_CHAIN; length++) {
        const uint32_t maker =
            flow->definitions->items[flow_definition_read(flow, read)].instruction;

        if (maker == NO_INDEX || !copied_by(flow->code, maker))
            break;
        read = copied_by(flow->code, maker);
    }
    return read;
}

static void doubt_readers(flow_function *flow, uint32_t copy, bool *is_doubtful)
{
    const uint32_t copied = flow_definition_read(flow, copied_by(flow->code, copy));
    const uint32_t made = flow_definition_made(flow, ir_operands(flow->code, copy));

    if (copied < FLOW_FIRST_DEFINITION || made < FLOW_FIRST_DEFINITION)
        return;
    FOR_EACH_TARGET(reader, &flow->definitions->readers, made)
        is_doubtful[*reader] = true;
}

static void report(lint_context *lint, uint32_t instruction, const ir_operand *read,
                   uint32_t later_write)
{
    const flow_function *flow = lint->flow;
    const ir_instruction *at = &flow->code->instructions[instruction];
    const ptx_node name = ir_name_node(lint->module, read);

    if (read->reg == IR_CARRY)
        lint_report(lint, at->node, "'%s' reads the carry flag before anything sets it",
                    at->form->spelling->text);
    else
        lint_report(lint, name, "'%s' is read before anything writes it",
                    node_text(lint->module, name));
    if (later_write != NO_INDEX)
        lint_note(lint,
                  flow->code->instructions[flow->definitions->items[later_write].instruction].node,
                  "this write comes too late for the first turn of the loop");
    else if (read->reg == IR_CARRY)
        lint_note(lint, NO_NODE, "only an instruction with '.cc' sets it");
    else
        lint_note(lint, flow->code->registers[read->reg]->declared->node,
                  "it is declared here, and no write of it leads to the read");
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    bool *is_doubtful = flow_find_doubtful_reads(flow);

    if (!is_doubtful)
        return;

    flow_write_range ranges = {0};
    uint32_t *reported_at = no_index_array(lint->memory, flow->code->register_count);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (!is_doubtful[i])
            continue;
        if (copied_by(flow->code, i))
            doubt_readers(flow, i, is_doubtful);

        const bool needs_values =
            ir_signature(flow->code, i) && computes(ir_spelling(flow->code, i));

        FOR_EACH_REGISTER(read, flow->code, i) {
            if (!read->is_read || !(needs_values || read->place == IR_IN_GUARD || read->is_pointer))
                continue;

            const ir_operand *origin = before_copies(flow, read);

            if (flow_is_write(flow->definitions, flow_definition_read(flow, origin)))
                continue;
            if (!ranges.first)
                ranges = flow_write_ranges(flow);

            const uint32_t later_write = ranges.first[flow_definition_read(flow, origin)];

            if ((origin != read && later_write == NO_INDEX) ||
                !flow_is_unwritten(flow, &ranges, i, origin) || reported_at[read->reg] == i ||
                !flow_can_run(flow, i))
                continue;
            reported_at[read->reg] = i;
            report(lint, i, read, later_write);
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
    .follows_calls = true,
    .check_function = check,
};
