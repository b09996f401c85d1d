#include "lint/evidence.h"

static bool concerns(const isa_spelling *spelling)
{
    return isa_has_effect(spelling, ISA_EFFECT_aligned) &&
           spelling->participants != ISA_PARTICIPANTS_cluster;
}

static bool needs_warp(const flow_function *flow, uint32_t instruction)
{
    return concerns(ir_spelling(flow->code, instruction)) &&
           !flow_is_block_barrier(flow, instruction);
}

static void check(lint_context *lint)
{
    const flow_divergences found = flow_find_divergences(lint->flow, FLOW_WHOLE_WARP, needs_warp);

    for (size_t i = 0; i < found.count; i++) {
        const ir_instruction *at = &lint->flow->code->instructions[found.items[i].instruction];

        lint_report(lint, at->node, "'%s' needs a whole warp, but only part of one executes it",
                    at->form->spelling->text);
        lint_note_divergence(lint, &found.items[i]);
    }
}

const lint_rule lint_divergent_aligned = {
    .name = "divergent-aligned",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "Only part of a warp executes an instruction that needs all of it",
    .explanation =
        "All 32 threads of a warp must execute the same `mma`, `wmma`, `wgmma`, `ldmatrix`, "
        "`stmatrix` or other `.aligned` instruction, or aligned barrier with a thread "
        "count. Otherwise the result is undefined, and often a hang. Such an instruction is "
        "reported when it is guarded by, or runs depending on, a predicate that is shown to split "
        "a warp: the result of `elect.sync`, or one computed from constants and `%laneid` or "
        "`%tid.x` that differs within 32 threads. `%tid.y` and `%tid.z` count under `.reqntid`.\n\n"
        "Nothing is said of tests on whole warps, of comparisons with run-time values, or of "
        "threads that end in a trap.",
    .bad_example = ".entry meet()\n"
                   "{\n"
                   "    .reg .b32 %r;\n"
                   "    .reg .pred %first;\n"
                   "    mov.u32 %r, %tid.x;\n"
                   "    setp.lt.u32 %first, %r, 48;\n"
                   "    @%first bar.sync 1, 64;\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".entry meet()\n"
                    "{\n"
                    "    .reg .b32 %r;\n"
                    "    .reg .pred %first;\n"
                    "    mov.u32 %r, %tid.x;\n"
                    "    setp.lt.u32 %first, %r, 64;\n"
                    "    @%first bar.sync 1, 64;\n"
                    "    ret;\n"
                    "}\n",
    .concerns = concerns,
    .check_function = check,
};
