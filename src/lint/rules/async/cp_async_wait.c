#include "analysis/values/accesses.h"
#include "lint/paths.h"

static bool is_copy(const isa_spelling *spelling)
{
    return spelling->issues == ISA_COMPLETION_copy_group;
}

static path_event event_of(const isa_spelling *spelling)
{
    return lint_completion_event(spelling, ISA_COMPLETION_copy_group);
}

static bool writes(const flow_access *access)
{
    return access->role == ISA_ROLE_STORE || access->role == ISA_ROLE_UPDATE;
}

/* All `.extern .shared` arrays start at one address. */
static bool may_touch(const flow_function *flow, const flow_access *access,
                      const symbol_entry *variable)
{
    const flow_value *address = &access->address;
    const symbol_entry *other = flow_variable_of(flow, address);

    if (access->space != ISA_SPACE_SHARED && access->space != ISA_SPACE_GENERIC)
        return false;
    if (other)
        return other == variable || (other->declared->linkage == PTX_LINKAGE_EXTERN &&
                                     variable->declared->linkage == PTX_LINKAGE_EXTERN);
    return access->space == ISA_SPACE_SHARED || address->space == ISA_SPACE_SHARED ||
           (address->space == ISA_SPACE_GENERIC && address->form != FLOW_ARGUMENT &&
            !address->is_pointee);
}

typedef struct loads {
    const symbol_entry **variables; /* by instruction: what a load reads */
    const symbol_entry *wanted;
} loads;

static bool loads_variable(const void *context, uint32_t instruction)
{
    const loads *all = context;

    return all->variables[instruction] == all->wanted;
}

static void sort_writes(lint_context *lint, path_query *query, const symbol_entry *variable)
{
    const flow_accesses *accesses = flow_accesses_of(lint->flow);

    query->causes.count = query->possible_causes.count = query->excuses.count = 0;
    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        index_list *list = &query->excuses;

        if (!writes(access) || !may_touch(lint->flow, access, variable))
            continue;
        if (is_copy(ir_spelling(lint->flow->code, access->instruction)))
            list = flow_variable_of(lint->flow, &access->address) == variable
                       ? &query->causes
                       : &query->possible_causes;
        VECTOR_PUSH(lint->memory, list, access->instruction);
    }
}

static void report_load(lint_context *lint, const path_finding *path, const symbol_entry *variable)
{
    lint_report(lint, lint->flow->code->instructions[path->hazard].node,
                "'%s' is read before any 'cp.async' into it has been waited for",
                symbol_name(lint->symbols, variable));
    lint_note(lint, lint->flow->code->instructions[path->cause].node,
              "this copy is still in flight");
    lint_note_wait(lint, path, "cp.async");
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    lint_paths *paths = lint_paths_new(flow, PATH_FORWARD, event_of);
    loads all = {.variables = ARENA_ARRAY(lint->memory, const symbol_entry *,
                                          flow->code->instruction_count)};
    path_query query = {.is_hazard = loads_variable, .context = &all};
    index_list copied = {0};
    map seen = {0};

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];
        const isa_spelling *spelling = ir_spelling(flow->code, access->instruction);
        const symbol_entry *variable = flow_variable_of(flow, &access->address);

        if (!variable || variable->declared->space != ISA_SPACE_SHARED)
            continue;
        if (spelling->work_class == ISA_CLASS_load)
            all.variables[access->instruction] = variable;
        else if (is_copy(spelling) && (*map_slot(lint->memory, &seen, access->address.base))++ == 0)
            VECTOR_PUSH(lint->memory, &copied, access->address.base);
    }
    for (size_t i = 0; i < copied.count && lint_paths_spend(paths, accesses->count); i++) {
        all.wanted = symbol_at(lint->symbols, copied.items[i]);
        sort_writes(lint, &query, all.wanted);

        const path_findings found = lint_find_hazards(paths, &query);

        for (size_t j = 0; j < found.count; j++) {
            if (j == 0 || found.items[j].hazard != found.items[0].hazard)
                report_load(lint, &found.items[j], all.wanted);
        }
    }
}

#define EXAMPLE(wait)                                                                              \
    ".shared .align 16 .b8 tile[16];\n"                                                            \
    ".visible .entry k(.param .u64 data)\n"                                                        \
    "{\n"                                                                                          \
    "    .reg .b64 %data;\n"                                                                       \
    "    .reg .b32 %value;\n"                                                                      \
    "    ld.param.u64 %data, [data];\n"                                                            \
    "    cp.async.ca.shared.global [tile], [%data], 16;\n" wait "    bar.sync 0;\n"                \
    "    ld.shared.u32 %value, [tile+4];\n"                                                        \
    "    st.global.u32 [%data], %value;\n"                                                         \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_cp_async_wait = {
    .name = "cp-async-wait",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "Shared memory is read before the cp.async into it is waited for",
    .explanation =
        "The data of a `cp.async` is there only after `cp.async.wait_all`, or after "
        "`cp.async.commit_group` and then a `cp.async.wait_group` with a small enough count. A "
        "barrier does not wait for it. The rule reports the first `ld` or `ldmatrix` of a shared "
        "variable that follows a copy into it, when on no path any such copy has been retired.\n\n"
        "It is silent when the variable of the copy or of the load is not known, when anything "
        "else may have written the variable first, and when a call or `cp.async.mbarrier.arrive` "
        "lies between. It does not tell the stages of a pipeline apart within one variable.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    cp.async.wait_all;\n"),
    .concerns = is_copy,
    .check_function = check,
};
