#include "lint/evidence.h"

static bool concerns(const isa_spelling *spelling)
{
    return isa_has_effect(spelling, ISA_EFFECT_barrier) &&
           isa_has_effect(spelling, ISA_EFFECT_aligned);
}

static bool needs_block(const flow_function *flow, uint32_t instruction)
{
    return concerns(ir_spelling(flow->code, instruction)) &&
           ir_signature(flow->code, instruction) && flow_is_block_barrier(flow, instruction);
}

static void check(lint_context *lint)
{
    const flow_divergences found = flow_find_divergences(lint->flow, FLOW_WHOLE_BLOCK, needs_block);

    for (size_t i = 0; i < found.count; i++) {
        const ir_instruction *barrier = &lint->flow->code->instructions[found.items[i].instruction];

        lint_report(lint, barrier->node,
                    "'%s' waits for all threads of the block, but some can go past it",
                    barrier->form->spelling->text);
        lint_note_divergence(lint, &found.items[i]);
    }
}

const lint_rule lint_divergent_barrier = {
    .name = "divergent-barrier",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "Only some threads of a block reach a barrier for all of them",
    .explanation =
        "`bar.sync`, `bar.red` and `barrier.sync.aligned` without a thread count must be executed "
        "by every thread of the block that is still running. Otherwise the block hangs, or threads "
        "read data that is not there yet. Such a barrier is reported when its guard is computed "
        "from `%tid`, `%laneid` or `elect.sync` by arithmetic alone, or when a branch on such a "
        "predicate lets some threads bypass it on their way to another barrier or a memory "
        "access.\n\n"
        "Nothing is said when those threads only return, exit or end in a trap, when the predicate "
        "depends only on `%ctaid`, parameters, loads or shuffles, or when it is the same in all "
        "the threads that `.reqntid` or `.maxntid` allows.",
    .bad_example = ".shared .align 4 .b32 total;\n"
                   ".entry share()\n"
                   "{\n"
                   "    .reg .b32 %r;\n"
                   "    .reg .pred %other;\n"
                   "    mov.u32 %r, %tid.x;\n"
                   "    setp.ne.u32 %other, %r, 0;\n"
                   "    @%other bra read;\n"
                   "    st.shared.u32 [total], 0;\n"
                   "    bar.sync 0;\n"
                   "read:\n"
                   "    ld.shared.u32 %r, [total];\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".shared .align 4 .b32 total;\n"
                    ".entry share()\n"
                    "{\n"
                    "    .reg .b32 %r;\n"
                    "    .reg .pred %other;\n"
                    "    mov.u32 %r, %tid.x;\n"
                    "    setp.ne.u32 %other, %r, 0;\n"
                    "    @%other bra read;\n"
                    "    st.shared.u32 [total], 0;\n"
                    "read:\n"
                    "    bar.sync 0;\n"
                    "    ld.shared.u32 %r, [total];\n"
                    "    ret;\n"
                    "}\n",
    .concerns = concerns,
    .check_function = check,
};
