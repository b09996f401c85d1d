#include "analysis/values/values.h"
#include "lint/protocol/paths.h"

enum {
    LONGEST_CHAIN = 16 /* of copies */
};

static bool is_mma(const isa_spelling *spelling)
{
    return spelling->issues == ISA_COMPLETION_wgmma_group;
}

static void check_fences(lint_context *lint)
{
    const flow_function *flow = lint->flow;
    bool *is_fence = ARENA_ARRAY(lint->memory, bool, flow->code->instruction_count);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++)
        is_fence[i] = lint_is_opaque(flow->code, i) ||
                      ir_spelling(flow->code, i)->operation == ISA_OPERATION_register_fence;

    const bool *is_fenced = lint_mark_followers(flow, is_fence);
    uint32_t earlier = NO_INDEX;

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        if (!is_fenced[i] && is_mma(ir_spelling(flow->code, i)) && flow_is_reachable(flow, i)) {
            lint_join(lint, i, earlier);
            lint_report_at(lint, i,
                           "no 'wgmma.fence' comes before this 'wgmma.mma_async' on any path");
            earlier = i;
        }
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
    lint_context *lint;
    lint_paths *paths;
    register_use *uses;
    uint32_t first, last;
    bool has_matrix_a;      /* in registers */
    bool looks_at_matrix_a; /* the search does, and not at the accumulators */

    uint32_t clash; /* the latest among the multiplications or after them; or NO_INDEX */

    /* By instruction: at the last of a batch, a hash of its accumulators; else 0. */
    const uint64_t *accumulators;
} batch;

typedef struct clash {
    const ir_operand *operand; /* NULL if there is none */
    uint32_t mma;
} clash;

static void add_to_batch(batch *group, uint32_t mma)
{
    FOR_EACH_REGISTER(operand, group->lint->code, mma) {
        if (operand->is_written) {
            group->uses[operand->reg].as_accumulator = mma + 1;
        } else if (operand->place == IR_IN_VECTOR) {
            group->uses[operand->reg].as_matrix_a = mma + 1;
            group->has_matrix_a = true;
        }
    }
    group->last = mma;
}

/* A `mov`, or what stands for the load or store of a stack slot. */
static bool is_move(const ir_form *form)
{
    return form->signature && (form->spelling->operation == ISA_OPERATION_copy ||
                               (form->operation.op == ISA_OPERATION_copy &&
                                form->operation.result.width == form->operation.types[0].width));
}

/* Compilers copy registers in flight, with `mov` or to a variable on the stack. ptxas removes the
 * former, and under `.target debug` waits at once. */
static bool only_copies(const lint_context *lint, uint32_t instruction)
{
    const isa_spelling *spelling = ir_spelling(lint->code, instruction);

    if (spelling->operation != ISA_OPERATION_store || !lint_is_debug_build(lint))
        return is_move(lint->code->instructions[instruction].form);

    const flow_value address =
        flow_operand_value(lint->flow, instruction, ir_base(ir_operands(lint->code, instruction)));
    const isa_space space = spelling->space_count > 0 ? spelling->spaces[0] : address.space;

    return space != ISA_SPACE_GLOBAL && space != ISA_SPACE_SHARED && address.form != FLOW_ARGUMENT;
}

/* The instruction that made the value, before any `mov` of it; else NO_INDEX. */
static uint32_t maker_of(flow_function *flow, const ir_operand *read)
{
    for (size_t length = 0; length < LONGEST_CHAIN; length++) {
        const uint32_t maker =
            flow_definitions_of(flow)->items[flow_definition_read(flow, read)].instruction;

        if (maker == NO_INDEX || !is_move(flow->code->instructions[maker].form))
            return maker;
        read = &ir_operands(flow->code, maker)[1];
    }
    return NO_INDEX;
}

/* 1 + the multiplication of the batch that owns the register, or whose result it is a copy of. */
static uint32_t owner_of(const batch *group, const ir_operand *operand)
{
    const register_use *use = &group->uses[operand->reg];

    if (group->looks_at_matrix_a)
        return operand->is_written ? use->as_matrix_a : 0;
    if (use->as_accumulator > group->first || !operand->is_read)
        return use->as_accumulator;

    const uint32_t maker = maker_of(group->lint->flow, operand);

    return maker <= group->last && is_mma(ir_spelling(group->lint->code, maker)) ? maker + 1 : 0;
}

static clash find_clash(const batch *group, uint32_t instruction)
{
    const ir_function *code = group->lint->code;

    if (is_mma(ir_spelling(code, instruction)))
        return (clash){0};
    FOR_EACH_REGISTER(operand, code, instruction) {
        const uint32_t owner = owner_of(group, operand);

        if (owner > group->first && !only_copies(group->lint, instruction))
            return (clash){operand, owner - 1};
    }
    return (clash){0};
}

static bool clashes(const void *group, uint32_t instruction)
{
    return find_clash(group, instruction).operand != NULL;
}

/* From here on the registers belong to a later batch, which has its own search. */
static bool takes_over(const void *context, uint32_t instruction)
{
    const batch *group = context;

    if (ir_guard(group->lint->code, instruction))
        return false;
    return instruction == group->last ||
           (!group->looks_at_matrix_a && group->accumulators[instruction] != 0 &&
            group->accumulators[instruction] == group->accumulators[group->last]);
}

static void report_clash(batch *group, const path_finding *path)
{
    lint_context *lint = group->lint;
    const clash found = find_clash(group, path->hazard);

    if (!found.operand)
        return;
    lint_paths_join(group->paths, path->hazard,
                    path->earlier == NO_INDEX ? group->clash : path->earlier);
    lint_report_at(lint, path->hazard, "'%s' is %s while a 'wgmma.mma_async' may still be %s it",
                   node_text(lint->module, ir_name_node(lint->module, found.operand)),
                   found.operand->is_written ? "overwritten" : "read",
                   group->looks_at_matrix_a ? "reading" : "writing");
    lint_note_at(lint, found.mma, "it is %s here",
                 group->looks_at_matrix_a ? "part of matrix A" : "the accumulator");
    lint_note_wait(lint, path, "wgmma");
}

static void search_clashes(batch *group, bool looks_at_matrix_a)
{
    const path_query query = {.causes = {&group->last, 1, 1},
                              .is_hazard = clashes,
                              .ends_path = takes_over,
                              .context = group};

    group->looks_at_matrix_a = looks_at_matrix_a;

    const path_findings found = lint_find_hazards(group->paths, &query);

    for (size_t i = 0; i < found.count; i++)
        report_clash(group, &found.items[i]);
    if (found.count > 0)
        group->clash = found.items[0].hazard;
}

static bool clashes_at_once(batch *group, uint32_t instruction, bool looks_at_matrix_a)
{
    group->looks_at_matrix_a = looks_at_matrix_a;
    if (!clashes(group, instruction))
        return false;
    report_clash(group,
                 &(path_finding){.hazard = instruction, .wait = NO_INDEX, .earlier = NO_INDEX});
    group->clash = instruction;
    return true;
}

/* Checks the batch that starts at `group->first`, and returns the instruction after it. */
static uint32_t check_batch(batch *group)
{
    const ir_function *code = group->lint->code;
    const uint32_t end = code->blocks[code->instructions[group->first].block].end;
    uint32_t at = group->first;

    group->has_matrix_a = false;
    group->clash = NO_INDEX;
    for (; at < end && lint_path_event(group->paths, at) == PATH_PASSES; at++) {
        if (is_mma(ir_spelling(code, at)))
            add_to_batch(group, at);
        else if (!clashes_at_once(group, at, false))
            clashes_at_once(group, at, true);
    }
    search_clashes(group, false);
    if (group->has_matrix_a)
        search_clashes(group, true);
    return at;
}

/* A set of accumulators is hashed by the first register of each, in any order. */
static const uint64_t *hash_accumulators(const lint_context *lint, const lint_paths *paths)
{
    const ir_function *code = lint->code;
    uint64_t *hashes = ARENA_ARRAY(lint->memory, uint64_t, code->instruction_count);
    uint32_t *counted_in = no_index_array(lint->memory, code->register_count);
    uint32_t start = 0, last = NO_INDEX;
    uint64_t hash = 0;

    for (uint32_t i = 0; i <= code->instruction_count; i++) {
        if (i == code->instruction_count || lint_path_event(paths, i) != PATH_PASSES ||
            code->instructions[i].block != code->instructions[start].block) {
            if (last != NO_INDEX)
                hashes[last] = hash;
            start = i;
            last = NO_INDEX;
            hash = 0;
        }
        if (i == code->instruction_count || !is_mma(ir_spelling(code, i)) || !ir_signature(code, i))
            continue;

        const ir_operand *first = ir_parts(ir_operands(code, i));

        if (first->kind == IR_REGISTER && counted_in[first->reg] != start) {
            counted_in[first->reg] = start;
            hash += hash_mix(1, first->reg);
        }
        last = i;
    }
    return hashes;
}

static void check_registers(lint_context *lint)
{
    const ir_function *code = lint->code;
    lint_paths *paths = lint_paths_new(lint, PATH_FORWARD, event_of);
    batch group = {.lint = lint,
                   .paths = paths,
                   .uses = ARENA_ARRAY(lint->memory, register_use, code->register_count),
                   .accumulators = hash_accumulators(lint, paths)};

    while (group.first < code->instruction_count) {
        if (is_mma(ir_spelling(code, group.first)) &&
            lint_path_event(paths, group.first) == PATH_PASSES &&
            flow_is_reachable(lint->flow, group.first))
            group.first = check_batch(&group);
        else
            group.first++;
    }
}

static void check(lint_context *lint)
{
    if (lint_is_kernel(lint))
        check_fences(lint);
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
        "It is silent for other `wgmma` instructions and for `mov`, whose result then counts as "
        "the accumulator. Under `.target debug` the same goes for a store that may be to the "
        "stack.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    wgmma.commit_group.sync.aligned;\n"),
    .concerns = is_mma,
    .follows_calls = true,
    .check_function = check,
};
