#include "lint/evidence.h"
#include "lint/footprints.h"
#include "support/buffer.h"

static bool is_global(const isa_spelling *spelling, const flow_access *access)
{
    (void)spelling;
    return access->space == ISA_SPACE_GLOBAL ||
           (access->space == ISA_SPACE_GENERIC &&
            (access->address.space == ISA_SPACE_GLOBAL || access->address.form == FLOW_ARGUMENT));
}

static const char *judge(arena *memory, const isa_spelling *spelling,
                         const flow_footprint *footprint)
{
    const uint32_t sectors = flow_sector_count(footprint);
    const uint32_t fewest = flow_fewest_sectors(footprint);

    /* One more sector may come only from where the bytes start. */
    if (sectors < 2 * fewest || sectors <= fewest + 1)
        return NULL;
    return arena_format(
        memory, "in '%s' a warp touches %u sectors of 32 bytes, and its data would fit in %u",
        spelling->text, sectors, fewest);
}

static void check(lint_context *lint)
{
    lint_check_footprints(lint, is_global, judge);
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
        "elements, use a wider vector, or go through shared memory.\n\n"
        "Nothing is said of addresses that depend on loaded data or on a stride that is only "
        "known at run time. Without `.reqntid`, a warp is taken to lie along x.",
    .bad_example = EXAMPLE("128"),
    .good_example = EXAMPLE("4"),
    .concerns = lint_takes_address,
    .follows_calls = true,
    .check_function = check,
};
