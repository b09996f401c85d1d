#include "lint/protocol/paths.h"
#include "lint/protocol/places.h"

static bool is_bulk_source(const isa_spelling *spelling, const isa_operand *description)
{
    (void)spelling;
    return description->role == ISA_ROLE_LOAD && description->space == ISA_SPACE_SHARED &&
           description->access.proxy == ISA_PROXY_async;
}

static bool has_bulk_source(const isa_spelling *spelling)
{
    return lint_has_operand(spelling, is_bulk_source);
}

static path_event event_of(const isa_spelling *spelling)
{
    return spelling->fenced_proxy == ISA_PROXY_async && spelling->fenced_space != ISA_SPACE_GLOBAL
               ? PATH_SETTLES
               : PATH_PASSES;
}

static bool is_generic_write(const isa_spelling *spelling, const isa_operand *description)
{
    if (spelling->issues == ISA_COMPLETION_copy_group)
        return lint_writes_data(spelling, description);
    return lint_writes_data(spelling, description) && !spelling->issues &&
           description->purpose != ISA_PURPOSE_tensor_map &&
           (spelling->work_class == ISA_CLASS_store || spelling->work_class == ISA_CLASS_atomic);
}

typedef struct fence_check {
    lint_places writes;
    const lint_place *copy;
} fence_check;

/* A variable of its own is taken to be one buffer, where nothing says otherwise. Dynamic shared
 * memory holds many, and so may a variable of which a tensor copy reads an unknown part. */
static bool is_one_buffer(const lint_place *write, const lint_place *copy)
{
    return lint_share_variable(write, copy) &&
           copy->variable->declared->linkage != PTX_LINKAGE_EXTERN &&
           (copy->access->size > 0 || !write->has_first || !copy->has_first);
}

static bool feeds_copy(const void *context, uint32_t instruction)
{
    const fence_check *check = context;
    const lint_place *write = lint_place_at(&check->writes, instruction);

    return write && lint_may_meet(write, check->copy) &&
           (is_one_buffer(write, check->copy) || lint_meet_at_first(write, check->copy));
}

static void check_copy(lint_context *lint, lint_paths *paths, fence_check *check)
{
    uint32_t copy = lint_place_instruction(check->copy);
    const path_query query = {.causes = {&copy, 1, 1}, .is_hazard = feeds_copy, .context = check};
    const path_findings found = lint_find_first_hazards(paths, &query);

    if (found.count == 0)
        return;
    lint_paths_join(paths, copy, VECTOR_LAST(&found).earlier);
    lint_report_at(
        lint, copy,
        "this copy may read stale data from %s: no 'fence.proxy.async' follows the store "
        "to it",
        lint_place_name(lint->flow, check->copy));
    lint_note_at(lint, found.items[found.count - 1].hazard,
                 "this store goes through the generic proxy");
}

static void check_function(lint_context *lint)
{
    const lint_places sources = lint_find_places(lint->flow, is_bulk_source);
    lint_paths *paths = lint_paths_new(lint, PATH_BACKWARD, event_of);
    fence_check check = {.writes = lint_find_places(lint->flow, is_generic_write)};
    const path_query all = {.causes = lint_instructions_of(&sources),
                            .is_hazard = lint_has_place,
                            .context = &check.writes};

    if (!lint_may_find_hazards(paths, &all))
        return;
    FOR_EACH_PLACE(copy, &sources) {
        check.copy = copy;
        if (lint_may_meet_any(&check.writes, copy))
            check_copy(lint, paths, &check);
    }
}

#define EXAMPLE(fence)                                                                             \
    ".shared .align 16 .b8 tile[16];\n"                                                            \
    ".visible .entry k(.param .u64 out)\n"                                                         \
    "{\n"                                                                                          \
    "    .reg .b64 %out;\n"                                                                        \
    "    ld.param.u64 %out, [out];\n"                                                              \
    "    st.shared.v2.u64 [tile], {1, 2};\n" fence                                                 \
    "    cp.async.bulk.global.shared::cta.bulk_group [%out], [tile], 16;\n"                        \
    "    cp.async.bulk.commit_group;\n"                                                            \
    "    cp.async.bulk.wait_group 0;\n"                                                            \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_missing_proxy_fence = {
    .name = "missing-proxy-fence",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "A bulk copy reads shared memory that was stored without a proxy fence",
    .explanation =
        "`cp.async.bulk` and `cp.reduce.async.bulk`, tensor forms included, read shared memory "
        "through the async proxy. They see what `st`, `stmatrix`, `atom`, `red` or `cp.async` "
        "wrote only after "
        "a `fence.proxy.async` that covers shared memory; barriers and other fences do not do. The "
        "rule reports a copy when such a write to its source reaches it, and no path from that "
        "write has the fence.\n\n"
        "It is silent when the offsets show the bytes to be apart, and when the write cannot reach "
        "the copy, as in separate warp roles. In dynamic shared memory the addresses must show "
        "that the two meet.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    fence.proxy.async.shared::cta;\n"),
    .concerns = has_bulk_source,
    .follows_calls = true,
    .check_function = check_function,
};
