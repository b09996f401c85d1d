#include "analysis/values/accesses.h"
#include "lint/evidence.h"
#include "lint/order.h"

static bool is_generic_atomic(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_atomic && spelling->space_count == 0;
}

static bool is_on_local(const lint_context *lint, const flow_access *access)
{
    /* An address that is not even generic is for address-space-mismatch. */
    return is_generic_atomic(ir_spelling(lint->code, access->instruction)) &&
           access->address.form == FLOW_GENERIC && access->address.space == ISA_SPACE_LOCAL;
}

/* libcu++ and clang ask whether an address is local, and then do without the atomic. */
static const bool *mark_tested(const lint_context *lint)
{
    bool *tests = ARENA_ARRAY(lint->memory, bool, lint->code->instruction_count);

    for (uint32_t i = 0; i < lint->code->instruction_count; i++)
        tests[i] = ir_spelling(lint->code, i)->operation == ISA_OPERATION_test_space;
    return lint_mark_followers(lint->flow, tests);
}

static void check(lint_context *lint)
{
    const flow_accesses *accesses = flow_accesses_of(lint->flow);
    const bool *is_tested = NULL;

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];

        if (!is_on_local(lint, access))
            continue;
        is_tested = is_tested ? is_tested : mark_tested(lint);
        if (is_tested[access->instruction])
            continue;
        lint_report_at(lint, access->instruction,
                       "this address is in local memory, but atomics work only on global and "
                       "shared memory");
        lint_note_origin(lint, &access->address,
                         lint->code->instructions[access->instruction].node);
    }
}

#define EXAMPLE(space)                                                                             \
    ".visible .entry k()\n"                                                                        \
    "{\n"                                                                                          \
    "    ." space " .align 4 .b32 count;\n"                                                        \
    "    .reg .b64 %count;\n"                                                                      \
    "    cvta." space ".u64 %count, count;\n"                                                      \
    "    red.add.u32 [%count], 1;\n"                                                               \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_atomic_on_local = {
    .name = "atomic-on-local",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "An atomic operation is given the address of local memory",
    .explanation =
        "The generic address of an `atom` or `red` must point to global or shared memory. One of "
        "local memory, such as that of a variable on the stack, stops the launch. No other thread "
        "can see that variable, so a plain load and store will do.\n\n"
        "The rule is silent when the address may come from elsewhere, and after an `isspacep`, "
        "which may keep local addresses away.",
    .bad_example = EXAMPLE("local"),
    .good_example = EXAMPLE("shared"),
    .concerns = is_generic_atomic,
    .follows_calls = true,
    .check_function = check,
};
