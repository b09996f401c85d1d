#include "analysis/actions.h"
#include "analysis/threads/reach.h"
#include "lint/evidence.h"

static bool concerns(const isa_spelling *spelling)
{
    return isa_has_effect(spelling, ISA_EFFECT_aligned) &&
           spelling->participants != ISA_PARTICIPANTS_cluster;
}

static bool is_counted_barrier(const flow_function *flow, uint32_t instruction)
{
    return concerns(ir_spelling(flow->code, instruction)) &&
           ir_operand_for(flow->code, instruction, ISA_PURPOSE_thread_count);
}

static bool needs_warpgroup(const flow_function *flow, uint32_t instruction)
{
    return concerns(ir_spelling(flow->code, instruction)) &&
           ir_spelling(flow->code, instruction)->participants == ISA_PARTICIPANTS_warpgroup;
}

static bool needs_warp(const flow_function *flow, uint32_t instruction)
{
    return concerns(ir_spelling(flow->code, instruction)) &&
           !ir_has_effect(flow->code, instruction, ISA_EFFECT_barrier);
}

static void check_group(lint_context *lint, flow_group group, flow_filter *needs_group)
{
    const flow_divergences found = lint_find_divergences(lint, group, needs_group);

    for (size_t i = 0; i < found.count; i++) {
        const ir_instruction *at = &lint->code->instructions[found.items[i].instruction];

        lint_report_once(
            lint, lint_divergence_mistake(lint, &found.items[i]), found.items[i].instruction,
            at->node, "'%s' needs a whole %s, but only part of one executes it",
            at->form->spelling->text, group.size == IR_WARP_SIZE ? "warp" : "warpgroup");
        lint_note_divergence(lint, &found.items[i]);
    }
}

/* A block whose size is no multiple of 128 ends with part of a warpgroup. */
static void check_block_size(lint_context *lint)
{
    const uint32_t size = FLOW_WARPGROUP_SIZE;
    flow_function *flow = lint->flow;
    const uint32_t threads = flow->launch.threads;

    if (threads % size == 0 || !flow_is_kernel(flow) || (!flow->launch.is_exact && threads > size))
        return;
    FOR_EACH_ACTION(action, flow) {
        const uint32_t i = *action;

        if (!needs_warpgroup(flow, i) || !flow_can_run(flow, i))
            continue;

        const flow_threads reach = flow_reach_of(flow, i);

        if (!thread_set_has(&reach.sure, threads - 1))
            continue;
        lint_report_once(
            lint, (lint_mistake){flow->launch.directive, 0}, i, flow->code->instructions[i].node,
            "'%s' needs a whole warpgroup of %u threads, but the block's last has only %u",
            ir_spelling(flow->code, i)->text, size, threads % size);
        lint_note(lint, flow->launch.directive, "the block has at most %u threads", threads);
    }
}

static void check(lint_context *lint)
{
    check_group(lint, (flow_group){IR_WARP_SIZE, .spares_leavers = false}, needs_warp);
    check_group(lint, (flow_group){IR_WARP_SIZE, .spares_leavers = true}, is_counted_barrier);
    check_group(lint, (flow_group){FLOW_WARPGROUP_SIZE, .spares_leavers = false}, needs_warpgroup);
    check_block_size(lint);
}

#define EXAMPLE(threads)                                                                           \
    ".entry transpose()\n"                                                                         \
    "{\n"                                                                                          \
    "    .reg .b32 %r;\n"                                                                          \
    "    .reg .pred %first;\n"                                                                     \
    "    mov.u32 %r, %tid.x;\n"                                                                    \
    "    setp.lt.u32 %first, %r, " threads ";\n"                                                   \
    "    @%first movmatrix.sync.aligned.m8n8.trans.b16 %r, %r;\n"                                  \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_divergent_aligned = {
    .name = "divergent-aligned",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "Only part of a warp or warpgroup executes an instruction that needs all of it",
    .explanation =
        "All 32 threads of a warp must execute the same `mma`, `wmma`, `ldmatrix`, `stmatrix` or "
        "other `.aligned` instruction, or aligned barrier with a thread count. All 128 of a "
        "warpgroup must execute the same `wgmma` or `setmaxnreg`. Otherwise the result is "
        "undefined, and often a hang. Such an instruction is reported when it is guarded by, or "
        "runs depending on, a predicate that is shown to split the group: the result of "
        "`elect.sync`, or one computed from constants and `%laneid`, a `%lanemask` or `%tid.x`. "
        "`%tid.y` and `%tid.z` count under `.reqntid`. It is also reported in a block that ends "
        "with part of a warpgroup.\n\n"
        "Nothing is said when the tests on the way leave whole groups, of comparisons with "
        "run-time values, or of threads that end in a trap. A barrier does not miss threads that "
        "only exit.",
    .bad_example = EXAMPLE("48"),
    .good_example = EXAMPLE("64"),
    .concerns = concerns,
    .follows_calls = true,
    .check_function = check,
};
