#include <inttypes.h>

#include "analysis/actions.h"
#include "analysis/threads/reach.h"
#include "lint/evidence.h"

static bool concerns(const isa_spelling *spelling)
{
    return spelling->participants == ISA_PARTICIPANTS_member_mask ||
           spelling->operation == ISA_OPERATION_shuffle_down ||
           spelling->operation == ISA_OPERATION_shuffle_butterfly;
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
    lint_report_once(lint, (lint_mistake){operand->node, 0}, instruction, operand->node,
                     "the low five bits of the clamp, %" PRIu32
                     ", are 0, so '%s' can read only from the first lane",
                     clamp, spelling->text);
    note_write(lint, operand);
    lint_note(lint, NO_NODE, "those bits hold the highest lane, which is 31 for a whole warp");
}

/* A thread that is shown to execute the instruction and to be missing from its own mask. */
static uint32_t find_outsider(flow_function *flow, uint32_t instruction, const ir_operand *operand,
                              uint32_t *mask)
{
    flow_trial *trial = flow_witness_trial(flow);
    const flow_numbers masks = flow_trial_operand(trial, instruction, operand);

    if (masks.certainty != FLOW_EXACT || !flow_knows_warps(flow, flow_sources_used(flow)))
        return NO_INDEX;

    const flow_reach reach = flow_trial_reach(trial, instruction);
    const flow_thread_set threads = flow_witnesses(flow, &reach.threads, 1);

    FOR_EACH_THREAD(thread, &threads) {
        *mask = (uint32_t)flow_number_in(&masks, thread);
        if (!(*mask >> thread % IR_WARP_SIZE & 1))
            return thread;
        /* Under `.maxntid`, a short mask may tell of a smaller block. */
        if (!flow->launch.is_exact)
            break;
    }
    return NO_INDEX;
}

static void check_mask(lint_context *lint, uint32_t instruction)
{
    const char *opcode = ir_spelling(lint->code, instruction)->text;
    const ir_operand *operand = ir_operand_for(lint->code, instruction, ISA_PURPOSE_member_mask);
    const flow_value value = flow_operand_value(lint->flow, instruction, operand);
    uint32_t mask = (uint32_t)value.bits;

    if (!operand || (flow_is_constant(&value) ? mask == UINT32_MAX : !flow_is_from_thread(&value)))
        return;
    if (flow_is_constant(&value) && mask == 0) {
        lint_report_once(lint, (lint_mistake){operand->node, 0}, instruction, operand->node,
                         "the member mask of '%s' is 0, which leaves out every lane", opcode);
        note_write(lint, operand);
        return;
    }

    const uint32_t thread = find_outsider(lint->flow, instruction, operand, &mask);

    if (thread == NO_INDEX)
        return;
    lint_report_once(lint, (lint_mistake){operand->node, 0}, instruction, operand->node,
                     "the member mask 0x%08" PRIx32 " leaves out lane %u, which executes this '%s'",
                     mask, thread % IR_WARP_SIZE, opcode);
    note_write(lint, operand);
    if (lint->flow->launch.is_exact)
        lint_note(lint, lint->flow->launch.directive,
                  "the block has a thread %u, and no test on the way keeps it out", thread);
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;

    FOR_EACH_ACTION(action, flow) {
        if (!concerns(ir_spelling(flow->code, *action)) || !flow_can_run(flow, *action))
            continue;
        check_clamp(lint, *action);
        check_mask(lint, *action);
    }
}

#define EXAMPLE(mask)                                                                              \
    ".entry shift() .reqntid 32\n"                                                                 \
    "{\n"                                                                                          \
    "    .reg .b32 %r;\n"                                                                          \
    "    mov.u32 %r, %laneid;\n"                                                                   \
    "    shfl.sync.down.b32 %r, %r, 1, 31, " mask ";\n"                                            \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_bad_warp_operand = {
    .name = "bad-warp-operand",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "The clamp or the member mask of a warp instruction cannot be meant",
    .explanation =
        "The low five bits of the clamp of `shfl.down` and `shfl.bfly` hold the highest lane to "
        "read from. Passing the width, 32, makes them 0, and the lanes get their own values back. "
        "A thread that executes `shfl`, `vote`, `match`, `redux` or `bar.warp.sync` must be in the "
        "member mask. A mask is reported when it is 0. One that is a constant or a known function "
        "of the thread is also reported when it leaves out a lane that is shown to execute the "
        "instruction, by `.reqntid` and the tests on the way.\n\n"
        "Nothing is said of run-time operands, or of the clamps of `shfl.up` and `shfl.idx`.",
    .bad_example = EXAMPLE("0xffff"),
    .good_example = EXAMPLE("0xffffffff"),
    .concerns = concerns,
    .follows_calls = true,
    .check_function = check,
};
