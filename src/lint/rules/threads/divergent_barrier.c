#include "analysis/threads/shape.h"
#include "lint/evidence.h"

enum {
    LONGEST_ROLE = 256 /* in barriers */
};

static bool concerns(const isa_spelling *spelling)
{
    return isa_has_effect(spelling, ISA_EFFECT_barrier) &&
           spelling->participants == ISA_PARTICIPANTS_cta;
}

/* PTX ISA, "bar, barrier": for sm_6x or below, every `barrier` is aligned. Later, threads that go
 * past one that is not may meet it elsewhere, or exit, and either is well defined. */
static bool needs_block(const flow_function *flow, uint32_t instruction)
{
    return concerns(ir_spelling(flow->code, instruction)) &&
           (ir_has_effect(flow->code, instruction, ISA_EFFECT_aligned) ||
            flow_has_lockstep(flow)) &&
           ir_signature(flow->code, instruction) && flow_is_block_barrier(flow, instruction);
}

/* The number of the barrier, or NO_INDEX. */
static uint32_t number_of(lint_context *lint, uint32_t barrier)
{
    const flow_value number = flow_operand_value(
        lint->flow, barrier, ir_operand_for(lint->code, barrier, ISA_PURPOSE_barrier_id));

    return flow_is_constant(&number) ? (uint32_t)number.bits : NO_INDEX;
}

/* The same barrier in the threads that go the other way at the branch; else NULL. */
static const flow_divergence *find_other_role(lint_context *lint, const flow_divergences *found,
                                              const flow_divergence *own)
{
    const flow_divergence *end = found->items + found->count;
    const uint32_t number = number_of(lint, own->instruction);

    for (const flow_divergence *other = own + 1;
         other < end && other - own <= LONGEST_ROLE && other->decider == own->decider &&
         number != NO_INDEX;
         other++) {
        if (other->is_fall_side != own->is_fall_side &&
            number_of(lint, other->instruction) == number)
            return other;
    }
    return NULL;
}

static void report(lint_context *lint, const flow_divergence *own, const flow_divergence *other)
{
    const ir_instruction *barrier = &lint->code->instructions[own->instruction];
    const lint_mistake mistake = lint_divergence_mistake(lint, own);

    if (other) {
        lint_report_once(
            lint, mistake, own->instruction, barrier->node,
            "'%s' is aligned, so all threads must execute this very instruction; to meet "
            "from two places, use 'barrier.sync'",
            barrier->form->spelling->text);
        lint_note(lint, lint->code->instructions[other->instruction].node,
                  "the others come to the barrier here");
        if (flow_has_lockstep(lint->flow))
            lint_note(lint, NO_NODE,
                      "that needs sm_70: for earlier targets, every barrier is aligned");
    } else {
        lint_report_once(lint, mistake, own->instruction, barrier->node,
                         "'%s' waits for all threads of the block, but some can go past it",
                         barrier->form->spelling->text);
    }
    lint_note_divergence(lint, own);
}

static void check(lint_context *lint)
{
    const flow_group block = {IR_MAX_THREADS, .spares_leavers = true};
    const flow_divergences found = lint_find_divergences(lint, block, needs_block);
    bool *is_noted = ARENA_ARRAY(lint->memory, bool, found.count); /* as the other role's */

    for (size_t i = 0; i < found.count; i++) {
        if (is_noted[i])
            continue;

        const flow_divergence *other = find_other_role(lint, &found, &found.items[i]);

        report(lint, &found.items[i], other);
        if (other)
            is_noted[other - found.items] = true;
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
        "from `%tid`, `%laneid`, `%warpid` or `elect.sync` by arithmetic alone, or when a branch "
        "on such a "
        "predicate lets some threads bypass it on their way to another barrier or a memory "
        "access. Two roles that each have their own `bar.sync` need `barrier.sync`, which is not "
        "aligned from sm_70 on. For earlier targets it is, and is reported too.\n\n"
        "Nothing is said when those threads only return, exit or end in a trap, when the predicate "
        "depends only on `%ctaid`, parameters, loads or shuffles, or when it is the same in all "
        "the threads that come to it. `.reqntid` fixes their number along each axis, and "
        "`.maxntid` bounds their total.",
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
    .follows_calls = true,
    .check_function = check,
};
