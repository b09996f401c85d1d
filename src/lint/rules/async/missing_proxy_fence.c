#include "analysis/values/accesses.h"
#include "lint/paths.h"

/* The only bulk copies that complete through a group are those from shared to global memory. */
static bool is_bulk_store(const isa_spelling *spelling)
{
    return spelling->issues == ISA_COMPLETION_bulk_group;
}

static path_event event_of(const isa_spelling *spelling)
{
    return spelling->fenced_proxy == ISA_PROXY_async && spelling->fenced_space != ISA_SPACE_GLOBAL
               ? PATH_SETTLES
               : PATH_PASSES;
}

static bool is_plain_store(const isa_spelling *spelling)
{
    return spelling->work_class == ISA_CLASS_store && !spelling->issues;
}

static const symbol_entry *shared_variable(const flow_function *flow, const flow_access *access)
{
    return access->address.space == ISA_SPACE_SHARED ? flow_variable_of(flow, &access->address)
                                                     : NULL;
}

static bool ends_before(const flow_access *low, const flow_access *high)
{
    return low->address.known == FLOW_ALL_BITS && high->address.known == FLOW_ALL_BITS &&
           low->size > 0 && (int64_t)(high->address.bits - low->address.bits) >= low->size;
}

typedef struct stores {
    const flow_access **by_instruction; /* of those to a known shared variable */
    const flow_access *copy;
} stores;

static bool feeds_copy(const void *context, uint32_t instruction)
{
    const stores *all = context;
    const flow_access *store = all->by_instruction[instruction];

    return store && store->address.base == all->copy->address.base &&
           !ends_before(store, all->copy) && !ends_before(all->copy, store);
}

static void check_copy(lint_context *lint, lint_paths *paths, const stores *all)
{
    const flow_function *flow = lint->flow;
    uint32_t copy = all->copy->instruction;
    const path_query query = {.causes = {&copy, 1, 1}, .is_hazard = feeds_copy, .context = all};
    const path_findings found = lint_find_hazards(paths, &query);

    if (found.count == 0)
        return;
    lint_report(lint, flow->code->instructions[copy].node,
                "this copy may read stale data from '%s': no 'fence.proxy.async' follows the store "
                "to it",
                symbol_name(lint->symbols, shared_variable(flow, all->copy)));
    lint_note(lint, flow->code->instructions[found.items[0].hazard].node,
              "this store goes through the generic proxy");
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    lint_paths *paths = lint_paths_new(flow, PATH_BACKWARD, event_of);
    stores all = {.by_instruction = ARENA_ARRAY(lint->memory, const flow_access *,
                                                flow->code->instruction_count)};
    map stored = {0};

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];

        if (is_plain_store(ir_spelling(flow->code, access->instruction)) &&
            shared_variable(flow, access)) {
            all.by_instruction[access->instruction] = access;
            *map_slot(lint->memory, &stored, access->address.base) = true;
        }
    }
    for (size_t i = 0; i < accesses->count; i++) {
        all.copy = &accesses->items[i];
        if (is_bulk_store(ir_spelling(flow->code, all.copy->instruction)) &&
            shared_variable(flow, all.copy) && map_get(&stored, all.copy->address.base))
            check_copy(lint, paths, &all);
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
        "through the async proxy. They see what `st` or `stmatrix` wrote only after a "
        "`fence.proxy.async` that covers shared memory; barriers and other fences do not do. The "
        "rule reports a copy to global memory when a store to the same variable reaches it, and no "
        "path from that store has the fence.\n\n"
        "It is silent when either variable is not known, when constant offsets show the bytes to "
        "be apart, when a call lies between, and when the store cannot reach the copy, as in "
        "separate warp roles.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    fence.proxy.async.shared::cta;\n"),
    .concerns = is_bulk_store,
    .check_function = check,
};
