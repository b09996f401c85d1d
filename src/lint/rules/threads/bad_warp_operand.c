#include <inttypes.h>

#include "analysis/values/values.h"
#include "lint/lint.h"

static bool concerns(const isa_spelling *spelling)
{
    return spelling->participants == ISA_PARTICIPANTS_member_mask ||
           spelling->operation == ISA_OPERATION_shuffle_down ||
           spelling->operation == ISA_OPERATION_shuffle_butterfly;
}

/* Marks the blocks that every lane of a full warp runs: those before the first choice. */
static const bool *find_full_blocks(const flow_function *flow)
{
    bool *is_full = ARENA_ARRAY(flow->memory, bool, flow->code->block_count);

    if (!flow->launch.is_exact || flow->launch.threads < IR_WARP_SIZE)
        return is_full;
    for (uint32_t block = IR_ENTRY; !is_full[block];
         block = *graph_targets(&flow->code->successors, block)) {
        const uint32_t last = ir_last_instruction(flow->code, block);

        is_full[block] = true;
        if (graph_degree(&flow->code->successors, block) != 1 ||
            (last != NO_INDEX && flow->code->instructions[last].is_guarded &&
             ir_has_effect(flow->code, last, ISA_EFFECT_exits)))
            break;
    }
    return is_full;
}

/* The operand with that purpose, if it is there and constant; else NULL. */
static const ir_operand *constant_operand(lint_context *lint, uint32_t instruction,
                                          isa_purpose purpose, uint32_t *bits)
{
    const ir_operand *operand = ir_operand_for(lint->code, instruction, purpose);
    const flow_value value = flow_operand_value(lint->flow, instruction, operand);

    *bits = (uint32_t)value.bits;
    return flow_is_constant(&value) ? operand : NULL;
}

static void note_write(lint_context *lint, const ir_operand *operand)
{
    flow_function *flow = lint->flow;
    const uint32_t definition = flow_definition_read(flow, operand);

    if (flow_is_write(flow->definitions, definition))
        lint_note(lint,
                  lint->code->instructions[flow->definitions->items[definition].instruction].node,
                  "'%s' gets its value here",
                  node_text(lint->module, ir_name_node(lint->module, operand)));
}

static void check_clamp(lint_context *lint, uint32_t instruction)
{
    const isa_spelling *spelling = ir_spelling(lint->code, instruction);
    uint32_t clamp;

    if (spelling->operation != ISA_OPERATION_shuffle_down &&
        spelling->operation != ISA_OPERATION_shuffle_butterfly)
        return;

    const ir_operand *operand = constant_operand(lint, instruction, ISA_PURPOSE_lane_clamp, &clamp);

    if (!operand || clamp % IR_WARP_SIZE != 0)
        return;
    lint_report(lint, operand->node,
                "the low five bits of the clamp, %" PRIu32
                ", are 0, so '%s' can read only from the first lane",
                clamp, spelling->text);
    note_write(lint, operand);
    lint_note(lint, NO_NODE, "those bits hold the highest lane, which is 31 for a whole warp");
}

static void check_mask(lint_context *lint, uint32_t instruction, bool is_in_full_warp)
{
    const ir_instruction *at = &lint->flow->code->instructions[instruction];
    uint32_t mask;
    const ir_operand *operand = constant_operand(lint, instruction, ISA_PURPOSE_member_mask, &mask);

    if (!operand || mask == UINT32_MAX || (mask != 0 && (at->is_guarded || !is_in_full_warp)))
        return;
    if (mask == 0)
        lint_report(lint, operand->node,
                    "the member mask of '%s' is 0, which leaves out every lane",
                    at->form->spelling->text);
    else
        lint_report(lint, operand->node,
                    "the member mask 0x%08" PRIx32 " leaves out lane %u, which executes this '%s'",
                    mask, flow_trailing_zeros(~mask), at->form->spelling->text);
    note_write(lint, operand);
    if (mask != 0)
        lint_note(lint, lint->flow->launch.directive,
                  "the first warp is full, and no branch comes before the instruction");
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const bool *is_full = find_full_blocks(flow);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (!concerns(ir_spelling(flow->code, i)) || !flow_can_run(flow, i))
            continue;
        check_clamp(lint, i);
        check_mask(lint, i, is_full[flow->code->instructions[i].block]);
    }
}

const lint_rule lint_bad_warp_operand = {
    .name = "bad-warp-operand",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "The clamp or the member mask of a warp instruction cannot be meant",
    .explanation =
        "The low five bits of the clamp of `shfl.down` and `shfl.bfly` hold the highest lane to "
        "read from. Passing the width, 32, makes them 0, and the lanes get their own values back. "
        "A thread that executes `shfl`, `vote`, `match`, `redux` or `bar.warp.sync` must be in the "
        "member mask. A constant mask is reported when it is 0. It is also reported when it leaves "
        "out a lane, although the instruction is unguarded, no conditional branch or exit precedes "
        "it, and the kernel has a `.reqntid` of 32 or more.\n\n"
        "Nothing is said of run-time operands, of the clamps of `shfl.up` and `shfl.idx`, or of "
        "any other partial mask.",
    .bad_example = ".entry shift()\n"
                   "{\n"
                   "    .reg .b32 %r;\n"
                   "    mov.u32 %r, %laneid;\n"
                   "    shfl.sync.down.b32 %r, %r, 1, 32, 0xffffffff;\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".entry shift()\n"
                    "{\n"
                    "    .reg .b32 %r;\n"
                    "    mov.u32 %r, %laneid;\n"
                    "    shfl.sync.down.b32 %r, %r, 1, 31, 0xffffffff;\n"
                    "    ret;\n"
                    "}\n",
    .concerns = concerns,
    .check_function = check,
};
