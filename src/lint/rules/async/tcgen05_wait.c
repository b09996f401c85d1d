/* PTX ISA, "Memory Consistency Model for 5th generation of TensorCore operations" */
#include "analysis/loops.h"
#include "analysis/values/values.h"
#include "lint/protocol/paths.h"
#include "lint/protocol/places.h"

static bool uses_tensor_memory(const isa_spelling *spelling)
{
    return spelling->issues == ISA_COMPLETION_tcgen05_load ||
           spelling->issues == ISA_COMPLETION_tcgen05_store ||
           spelling->issues == ISA_COMPLETION_tcgen05_commit;
}

static path_event load_event(const isa_spelling *spelling)
{
    return spelling->waits == ISA_COMPLETION_tcgen05_load ? PATH_SETTLES : PATH_PASSES;
}

static path_event store_event(const isa_spelling *spelling)
{
    return spelling->waits == ISA_COMPLETION_tcgen05_store ? PATH_SETTLES : PATH_PASSES;
}

static path_event commit_event(const isa_spelling *spelling)
{
    if (spelling->signals == ISA_COMPLETION_tcgen05_commit)
        return PATH_COMMITS;
    return spelling->waits == ISA_COMPLETION_mbarrier ? PATH_WAITS : PATH_PASSES;
}

typedef struct tensor_check {
    lint_context *lint;
    isa_completion kind;
    lint_paths *paths;
    uint32_t cause;
    const bool *hands_over; /* by instruction; NULL if nothing counts as that */
    bool needs_no_address;  /* the work is never waited for, so no use of it can be right */
} tensor_check;

static bool has_address(flow_function *flow, uint32_t instruction, lint_origin wanted)
{
    ir_access accesses[IR_MAX_ACCESSES];

    for (size_t i = ir_accesses_of(flow->code, instruction, accesses); i-- > 0;) {
        const lint_origin origin = lint_origin_of(flow, instruction, accesses[i].operand);

        if (lint_share_origin(origin, wanted) && origin.offset == wanted.offset)
            return true;
    }
    return false;
}

/* Whether `later` names the columns that the cause loads or writes: its first address. */
static bool has_same_columns(const tensor_check *check, uint32_t later)
{
    flow_function *flow = check->lint->flow;
    ir_access accesses[IR_MAX_ACCESSES];

    if (ir_accesses_of(flow->code, check->cause, accesses) == 0)
        return false;

    const lint_origin origin = lint_origin_of(flow, check->cause, accesses[0].operand);

    return (origin.is_steady || flow_instruction_dominates(flow, check->cause, later)) &&
           has_address(flow, later, origin);
}

/* Operations of one kind are left alone: most such pairs only read, or are pipelined. */
static bool is_hazard(const void *context, uint32_t instruction)
{
    const tensor_check *check = context;
    const isa_spelling *spelling = ir_spelling(check->lint->code, instruction);

    if (!uses_tensor_memory(spelling))
        return spelling->operation == ISA_OPERATION_tensor_memory_free ||
               (check->hands_over && check->hands_over[instruction]);
    if (spelling->issues == check->kind)
        return false;
    /* The registers that a store is given may be the load's own, which orders the two. */
    if (spelling->issues == ISA_COMPLETION_tcgen05_store)
        return check->kind == ISA_COMPLETION_tcgen05_commit && has_same_columns(check, instruction);
    return check->needs_no_address || has_same_columns(check, instruction);
}

static bool is_cause(const void *context, uint32_t instruction)
{
    const tensor_check *check = context;

    return instruction == check->cause;
}

static bool is_arrival(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_mbarrier_arrive && !spelling->signals &&
           spelling->signature_count > 0 &&
           isa_operand_for(spelling->signatures, ISA_PURPOSE_transaction_bytes) ==
               spelling->signatures->operand_count;
}

static bool is_barrier(const isa_spelling *spelling)
{
    return isa_has_effect(spelling, ISA_EFFECT_barrier) &&
           spelling->operation != ISA_OPERATION_barrier_wait;
}

/* By instruction: whether `tcgen05.fence::before_thread_sync` stands between the latest use of
 * tensor memory in the text and it. */
static const bool *mark_fenced(const lint_context *lint)
{
    bool *is_fenced = ARENA_ARRAY(lint->memory, bool, lint->code->instruction_count);

    for (uint32_t i = 1; i < lint->code->instruction_count; i++) {
        const isa_spelling *before = ir_spelling(lint->code, i - 1);

        is_fenced[i] = before->operation == ISA_OPERATION_tensor_memory_release_fence ||
                       (is_fenced[i - 1] && !uses_tensor_memory(before));
    }
    return is_fenced;
}

/* Marks the signals that tell other threads that the columns are theirs. A thread sends signals
 * about other things too, so one is passed over if a wait and another signal come later. */
static const bool *mark_hand_overs(const tensor_check *check)
{
    const lint_context *lint = check->lint;
    const bool *is_fenced = mark_fenced(lint);
    const uint32_t *loops = flow_loops_of(lint->flow)->innermost;
    bool *hands_over = ARENA_ARRAY(lint->memory, bool, lint->code->instruction_count);
    bool arrives_later = false, signals_later = false;
    bool waits_then_arrives = false, waits_then_signals = false;

    for (uint32_t i = lint->code->instruction_count; i-- > 0;) {
        const isa_spelling *spelling = ir_spelling(lint->code, i);
        const bool repeats = loops[lint->code->instructions[i].block] != NO_INDEX;

        if (lint_path_event(check->paths, i) == PATH_SETTLES) {
            waits_then_arrives = arrives_later || lint_is_opaque(lint->code, i);
            waits_then_signals = signals_later || waits_then_arrives;
        } else if (is_arrival(spelling)) {
            hands_over[i] = is_fenced[i] || repeats ? !waits_then_arrives : !waits_then_signals;
            arrives_later = signals_later = true;
        } else if (is_barrier(spelling)) {
            hands_over[i] = is_fenced[i] && !waits_then_signals;
            signals_later = true;
        }
    }
    return hands_over;
}

static void report(const tensor_check *check, const path_finding *path, const char *cure)
{
    lint_context *lint = check->lint;
    const isa_spelling *hazard = ir_spelling(lint->code, path->hazard);
    const bool is_freed = hazard->operation == ISA_OPERATION_tensor_memory_free;

    lint_paths_join(check->paths, path->hazard, path->earlier);
    lint_report_alike(lint, path->hazard, "tensor memory is %s while a '%s' may still be %s it",
                      is_freed                     ? "freed"
                      : uses_tensor_memory(hazard) ? "used"
                                                   : "handed to other threads",
                      ir_spelling(lint->code, path->cause)->name->text,
                      check->kind == ISA_COMPLETION_tcgen05_load ? "reading" : "writing");
    lint_note_at(lint, path->cause, "this is still in flight");
    lint_note(lint, NO_NODE, "%s must come between", cure);
}

static bool may_be_hazard(const void *context, uint32_t instruction)
{
    const tensor_check *check = context;
    const isa_spelling *spelling = ir_spelling(check->lint->code, instruction);

    return uses_tensor_memory(spelling) ? spelling->issues != check->kind
                                        : is_hazard(check, instruction);
}

/* `waits` are those that any thread can make, and then tell the others. */
static void check_operations(tensor_check *check, const index_list *waits, const char *cure)
{
    const ir_function *code = check->lint->code;
    const path_query query = {.causes = {&check->cause, 1, 1},
                              .is_hazard = is_hazard,
                              .ends_path = is_cause,
                              .context = check};
    path_query all = {.is_hazard = may_be_hazard, .context = check};

    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (ir_spelling(code, i)->issues == check->kind && flow_can_run(check->lint->flow, i))
            VECTOR_PUSH(check->lint->memory, &all.causes, i);
    }
    if (!lint_may_find_hazards(check->paths, &all))
        return;
    for (size_t i = 0; i < all.causes.count; i++) {
        check->cause = all.causes.items[i];

        const path_findings found = lint_find_hazards(check->paths, &query);

        if (found.count == 0 ||
            lint_path_event(check->paths, found.items[0].hazard) == PATH_SETTLES)
            continue;
        if (waits->count > 0 && (!lint_paths_spend(check->paths, code->instruction_count) ||
                                 lint_has_other_role(check->lint->flow, check->cause, waits)))
            return;
        for (size_t use = 0; use < found.count; use++)
            report(check, &found.items[use], cure);
    }
}

static void check_transfers(lint_context *lint, isa_completion kind)
{
    const bool is_load = kind == ISA_COMPLETION_tcgen05_load;
    tensor_check check = {
        .lint = lint,
        .kind = kind,
        .paths = lint_paths_new(lint, PATH_FORWARD, is_load ? load_event : store_event)};

    check.hands_over = mark_hand_overs(&check);
    check.needs_no_address =
        !is_load && lint_is_kernel(lint) && lint_settling_instructions(check.paths).count == 0;
    check_operations(&check, &(index_list){0},
                     is_load ? "'tcgen05.wait::ld'" : "'tcgen05.wait::st'");
}

static bool is_commit_barrier(const isa_spelling *spelling, const isa_operand *description)
{
    return spelling->signals == ISA_COMPLETION_tcgen05_commit &&
           description->purpose == ISA_PURPOSE_mbarrier;
}

static bool is_awaited_barrier(const isa_spelling *spelling, const isa_operand *description)
{
    return spelling->waits == ISA_COMPLETION_mbarrier &&
           description->purpose == ISA_PURPOSE_mbarrier;
}

/* The instructions that may wait for a `tcgen05.commit`. */
static index_list find_commit_waits(const tensor_check *check)
{
    const lint_context *lint = check->lint;
    const lint_places commits = lint_find_places(lint->flow, is_commit_barrier);
    const lint_places waits = lint_find_places(lint->flow, is_awaited_barrier);
    index_list found = lint_settling_instructions(check->paths);

    FOR_EACH_PLACE(wait, &waits) {
        if (!lint_paths_spend(check->paths, commits.all.count))
            break;
        FOR_EACH_PLACE(commit, &commits) {
            if (lint_may_meet(wait, commit)) {
                VECTOR_PUSH(lint->memory, &found, lint_place_instruction(wait));
                break;
            }
        }
    }
    return found;
}

/* Whether a load can have nothing to read but the results of operations in flight. */
static bool has_no_other_data(const lint_context *lint, const index_list *waits)
{
    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        if (ir_spelling(lint->code, i)->issues == ISA_COMPLETION_tcgen05_store)
            return false;
    }
    return lint_is_kernel(lint) && waits->count == 0;
}

static void check_multiplications(lint_context *lint)
{
    tensor_check check = {.lint = lint,
                          .kind = ISA_COMPLETION_tcgen05_commit,
                          .paths = lint_paths_new(lint, PATH_FORWARD, commit_event)};
    const index_list waits = find_commit_waits(&check);

    check.needs_no_address = has_no_other_data(lint, &waits);
    check_operations(&check, &waits, "'tcgen05.commit' and then a wait on its mbarrier");
}

static void check_function(lint_context *lint)
{
    check_transfers(lint, ISA_COMPLETION_tcgen05_load);
    check_transfers(lint, ISA_COMPLETION_tcgen05_store);
    check_multiplications(lint);
}

#define EXAMPLE(wait)                                                                              \
    ".version 9.2\n"                                                                               \
    ".target sm_100a\n"                                                                            \
    ".address_size 64\n"                                                                           \
    ".visible .func (.reg .b32 %value) drain(.reg .b32 %columns, .reg .b32 %empty)\n"              \
    "{\n"                                                                                          \
    "    tcgen05.ld.sync.aligned.32x32b.x1.b32 {%value}, [%columns];\n" wait                       \
    "    tcgen05.fence::before_thread_sync;\n"                                                     \
    "    mbarrier.arrive.shared.b64 _, [%empty];\n"                                                \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_tcgen05_wait = {
    .name = "tcgen05-wait",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "Tensor memory is used, handed over or freed before a tcgen05 operation is complete",
    .explanation =
        "`tcgen05.ld` is complete after `tcgen05.wait::ld`, and `tcgen05.st` after "
        "`tcgen05.wait::st`. `tcgen05.mma`, `.cp` and `.shift` need `tcgen05.commit` and then a "
        "wait on its mbarrier. When no path has that, the rule reports an operation of another "
        "kind on the same columns, and `tcgen05.dealloc`. After a load or a store it also reports "
        "the signal that hands the columns to other threads: an `mbarrier.arrive`, or a barrier "
        "after `tcgen05.fence::before_thread_sync`.\n\n"
        "It is silent for a use of the registers of `tcgen05.ld`, which the manual says is kept in "
        "order, and for a signal that a wait and another signal follow.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    tcgen05.wait::ld.sync.aligned;\n"),
    .concerns = uses_tensor_memory,
    .follows_calls = true,
    .check_function = check_function,
};
