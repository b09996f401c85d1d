#include "analysis/threads/footprint.h"
#include "lint/evidence.h"

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    flow_evaluator *run = flow_evaluator_new(flow);

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        const isa_spelling *spelling = ir_spelling(flow->code, access->instruction);
        flow_footprint footprint;

        if ((access->space != ISA_SPACE_SHARED && access->address.space != ISA_SPACE_SHARED) ||
            isa_has_effect(spelling, ISA_EFFECT_async) ||
            !flow_footprint_of(flow, run, access, &footprint))
            continue;

        const uint32_t ways = flow_bank_conflict(&footprint);

        if (ways < 2)
            continue;
        lint_report_once(lint, lint_address_source(lint, access), access->operand->node,
                         "'%s' has a %u-way bank conflict", spelling->text, ways);
        lint_note_calls(lint, access->instruction);
        lint_note_stride(lint, access, &footprint);
    }
}

#define EXAMPLE(pitch)                                                                             \
    ".shared .align 4 .b32 tile[32][33];\n"                                                        \
    ".entry clear_column()\n"                                                                      \
    "{\n"                                                                                          \
    "    .reg .b32 %lane, %at;\n"                                                                  \
    "    mov.u32 %lane, %laneid;\n"                                                                \
    "    mov.u32 %at, tile;\n"                                                                     \
    "    mad.lo.u32 %at, %lane, " pitch ", %at;\n"                                                 \
    "    st.shared.u32 [%at], 0;\n"                                                                \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_bank_conflict = {
    .name = "bank-conflict",
    .group = LINT_PERFORMANCE,
    .summary = "The lanes of a warp want different words from one bank of shared memory",
    .explanation =
        "Shared memory has 32 banks, each four bytes wide, and a bank serves one word at a time. "
        "An access is reported when its address is a known function of the lane, and lanes that "
        "are served together want different words of one bank. Padding each row by one element, "
        "or swizzling, usually cures it. Accesses at constant distances from one address get one "
        "finding.\n\n"
        "Nothing is said of addresses that depend on loaded data or on a stride that is only "
        "known at run time. Without `.reqntid`, a warp is taken to lie along x.",
    .bad_example = EXAMPLE("128"),
    .good_example = EXAMPLE("132"),
    .concerns = lint_takes_address,
    .follows_calls = true,
    .check_function = check,
};
