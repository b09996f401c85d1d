#include "lint/paths.h"

static bool is_mma(const isa_spelling *spelling)
{
    return spelling->issues == ISA_COMPLETION_wgmma_group;
}

static bool may_fence(const ir_instruction *instruction)
{
    const isa_spelling *spelling = instruction->form->spelling;

    return lint_is_opaque(instruction) || spelling->operation == ISA_OPERATION_register_fence;
}

static void check_fences(lint_context *lint)
{
    const flow_function *flow = lint->flow;
    bool *is_fence = ARENA_ARRAY(lint->memory, bool, flow->code->instruction_count);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++)
        is_fence[i] = may_fence(&flow->code->instructions[i]);

    const bool *is_fenced = lint_mark_followers(flow, is_fence);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (!is_fenced[i] && is_mma(ir_spelling(flow->code, i)) && flow_is_reachable(flow, i))
            lint_report(lint, flow->code->instructions[i].node,
                        "no 'wgmma.fence' comes before this 'wgmma.mma_async' on any path");
    }
}

static path_event event_of(const isa_spelling *spelling)
{
    return lint_completion_event(spelling, ISA_COMPLETION_wgmma_group);
}

/* By register: 1 + the latest multiplication so far that uses it in each way. */
typedef struct register_use {
    uint32_t as_accumulator, as_matrix_a;
} register_use;

/* Multiplications in one block with no commit or wait between. They retire together, so one search
 * serves them all. */
typedef struct batch {
    const flow_function *flow;
    register_use *uses;
    uint32_t first, last;
    bool *is_reported; /* by instruction */
} batch;

static void add_to_batch(batch *group, uint32_t mma)
{
    const flow_function *flow = group->flow;

    FOR_EACH_REGISTER(operand, flow->code, mma) {
        if (operand->is_written)
            group->uses[operand->reg].as_accumulator = mma + 1;
        else if (operand->place == IR_IN_VECTOR)
            group->uses[operand->reg].as_matrix_a = mma + 1;
    }
    group->last = mma;
}

/* Compilers copy registers in flight with `mov`, and ptxas removes the copies. */
static const ir_operand *find_clash(const batch *group, uint32_t instruction)
{
    const isa_spelling *spelling = ir_spelling(group->flow->code, instruction);

    if (spelling->operation == ISA_OPERATION_copy || is_mma(spelling))
        return NULL;
    FOR_EACH_REGISTER(operand, group->flow->code, instruction) {
        const register_use *use = &group->uses[operand->reg];

        if (use->as_accumulator > group->first ||
            (operand->is_written && use->as_matrix_a > group->first))
            return operand;
    }
    return NULL;
}

static bool clashes(const void *group, uint32_t instruction)
{
    return find_clash(group, instruction) != NULL;
}

static void report_clash(lint_context *lint, const batch *group, const path_finding *path)
{
    const ir_operand *clash = find_clash(group, path->hazard);
    const register_use *use = &group->uses[clash->reg];
    const bool is_accumulator = use->as_accumulator > group->first;
    const uint32_t mma = (is_accumulator ? use->as_accumulator : use->as_matrix_a) - 1;
    const ir_instruction *instructions = group->flow->code->instructions;

    if (group->is_reported[path->hazard])
        return;
    group->is_reported[path->hazard] = true;
    lint_report(lint, instructions[path->hazard].node,
                "'%s' is %s while a 'wgmma.mma_async' may still be %s it",
                node_text(lint->module, ir_name_node(lint->module, clash)),
                clash->is_written ? "overwritten" : "read", is_accumulator ? "writing" : "reading");
    lint_note(lint, instructions[mma].node, "it is %s here",
              is_accumulator ? "the accumulator" : "part of matrix A");
    lint_note_wait(lint, path, "wgmma");
}

/* Checks the batch that starts at `group->first`, and returns the instruction after it. */
static uint32_t check_batch(lint_context *lint, lint_paths *paths, batch *group)
{
    const flow_function *flow = lint->flow;
    const uint32_t end = flow->code->blocks[flow->code->instructions[group->first].block].end;
    uint32_t at = group->first;

    for (; at < end && lint_path_event(paths, at) == PATH_PASSES; at++) {
        if (is_mma(ir_spelling(flow->code, at))) {
            add_to_batch(group, at);
        } else if (clashes(group, at)) {
            report_clash(lint, group, &(path_finding){.hazard = at, .wait = NO_INDEX});
            return at;
        }
    }

    const path_query query = {.causes = {&group->last, 1, 1},
                              .cause_ends_paths = !flow->code->instructions[group->last].is_guarded,
                              .is_hazard = clashes,
                              .context = group};
    const path_findings found = lint_find_hazards(paths, &query);

    for (size_t i = 0; i < found.count; i++)
        report_clash(lint, group, &found.items[i]);
    return at;
}

static void check_registers(lint_context *lint)
{
    flow_function *flow = lint->flow;
    lint_paths *paths = lint_paths_new(flow, PATH_FORWARD, event_of);
    batch group = {.flow = flow,
                   .uses = ARENA_ARRAY(lint->memory, register_use, flow->code->register_count),
                   .is_reported = ARENA_ARRAY(lint->memory, bool, flow->code->instruction_count)};

    while (group.first < flow->code->instruction_count) {
        if (is_mma(ir_spelling(flow->code, group.first)) &&
            lint_path_event(paths, group.first) == PATH_PASSES &&
            flow_is_reachable(flow, group.first))
            group.first = check_batch(lint, paths, &group);
        else
            group.first++;
    }
}

static void check(lint_context *lint)
{
    if (lint->function->declared->kind == PTX_SYMBOL_KERNEL)
        check_fences(lint);
    /* Unoptimised code stores every result to its variable at once. */
    if (!lint_is_debug_build(lint))
        check_registers(lint);
}

#define EXAMPLE(synchronization)                                                                   \
    ".visible .entry k(.param .u64 out, .param .u64 a, .param .u64 b)\n"                           \
    "{\n"                                                                                          \
    "    .reg .b64 %out, %a, %b;\n"                                                                \
    "    .reg .f32 %f<4>;\n"                                                                       \
    "    ld.param.u64 %out, [out];\n"                                                              \
    "    ld.param.u64 %a, [a];\n"                                                                  \
    "    ld.param.u64 %b, [b];\n"                                                                  \
    "    wgmma.fence.sync.aligned;\n"                                                              \
    "    wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16\n"                                      \
    "        {%f0, %f1, %f2, %f3}, %a, %b, 0, 1, 1, 0, 0;\n" synchronization                       \
    "    wgmma.wait_group.sync.aligned 0;\n"                                                       \
    "    st.global.v4.f32 [%out], {%f0, %f1, %f2, %f3};\n"                                         \
    "    ret;\n"                                                                                   \
    "}\n"

const lint_rule lint_wgmma_sync = {
    .name = "wgmma-sync",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "A wgmma.mma_async has no fence, or its registers are used in flight",
    .explanation =
        "`wgmma.mma_async` needs a `wgmma.fence` before it, and owns its registers until a "
        "`wgmma.commit_group` and then a `wgmma.wait_group` with a small enough count have retired "
        "it. The rule reports one in a kernel with no fence on any path before it. It also reports "
        "the first other instruction that touches the accumulator or overwrites matrix A, when no "
        "path from the latest multiplication has retired it.\n\n"
        "It is silent for `mov` and other `wgmma` instructions, and when a call lies between. "
        "Registers are not checked under `.target debug`.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    wgmma.commit_group.sync.aligned;\n"),
    .concerns = is_mma,
    .check_function = check,
};
