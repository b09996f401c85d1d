#include "lint/evidence.h"
#include "lint/footprints.h"
#include "support/buffer.h"

static bool goes_through_banks(const isa_spelling *spelling, const flow_access *access)
{
    return (access->space == ISA_SPACE_SHARED || access->address.space == ISA_SPACE_SHARED) &&
           !isa_has_effect(spelling, ISA_EFFECT_async);
}

static const char *judge(arena *memory, const isa_spelling *spelling,
                         const flow_footprint *footprint)
{
    const uint32_t ways = flow_bank_conflict(footprint);

    return ways < 2 ? NULL
                    : arena_format(memory, "'%s' has a %u-way bank conflict", spelling->text, ways);
}

static void check(lint_context *lint)
{
    lint_check_footprints(lint, goes_through_banks, judge);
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
        "or swizzling, usually cures it.\n\n"
        "Nothing is said of addresses that depend on loaded data or on a stride that is only "
        "known at run time. Without `.reqntid`, a warp is taken to lie along x.",
    .bad_example = EXAMPLE("128"),
    .good_example = EXAMPLE("132"),
    .concerns = lint_takes_address,
    .follows_calls = true,
    .check_function = check,
};
