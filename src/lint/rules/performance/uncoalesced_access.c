#include "analysis/threads/footprint.h"
#include "lint/evidence.h"

static bool is_global(const flow_access *access)
{
    return access->space == ISA_SPACE_GLOBAL ||
           (access->space == ISA_SPACE_GENERIC &&
            (access->address.space == ISA_SPACE_GLOBAL || access->address.form == FLOW_ARGUMENT));
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    flow_evaluator *run = flow_evaluator_new(flow);

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        flow_footprint footprint;

        if (!is_global(access) || !flow_footprint_of(flow, run, access, &footprint))
            continue;

        const uint32_t sectors = flow_sector_count(&footprint);
        const uint32_t fewest = flow_fewest_sectors(&footprint);

        /* One more sector may come only from where the bytes start. */
        if (sectors < 2 * fewest || sectors <= fewest + 1)
            continue;
        lint_report_once(
            lint, lint_address_source(lint, access), access->operand->node,
            "in '%s' a warp touches %u sectors of 32 bytes, and its data would fit in %u",
            ir_spelling(flow->code, access->instruction)->text, sectors, fewest);
        lint_note_calls(lint, access->instruction);
        lint_note_stride(lint, access, &footprint);
    }
}

#define EXAMPLE(stride)                                                                            \
    ".entry clear(.param .u64 out)\n"                                                              \
    "{\n"                                                                                          \
    "    .reg .b32 %t;\n"                                                                          \
    "    .reg .b64 %at;\n"                                                                         \
    "    ld.param.u64 %at, [out];\n"                                                               \
    "    mov.u32 %t, %tid.x;\n"                                                                    \
    "    mad.wide.u32 %at, %t, " stride ", %at;\n"                                                 \
    "    st.global.u32 [%at], 0;\n"                                                                \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_uncoalesced_access = {
    .name = "uncoalesced-access",
    .group = LINT_PERFORMANCE,
    .summary = "The lanes of a warp touch global memory far apart",
    .explanation =
        "Global memory moves in sectors of 32 bytes, however few of them are wanted. An access is "
        "reported when its address is a known function of the lane, and a warp touches at least "
        "twice as many sectors as its data would fill. Let neighbouring lanes touch neighbouring "
        "elements, use a wider vector, or go through shared memory. Accesses at constant "
        "distances from one address get one finding.\n\n"
        "Nothing is said of addresses that depend on loaded data or on a stride that is only "
        "known at run time. Without `.reqntid`, a warp is taken to lie along x.",
    .bad_example = EXAMPLE("128"),
    .good_example = EXAMPLE("4"),
    .concerns = lint_takes_address,
    .follows_calls = true,
    .check_function = check,
};
