#include "analysis/values/values.h"
#include "lint/lint.h"

enum {
    LONGEST_FAST_PATH = 8 /* in instructions */
};

static bool is_wide_division(const isa_spelling *spelling)
{
    return (spelling->operation == ISA_OPERATION_divide ||
            spelling->operation == ISA_OPERATION_remainder) &&
           (spelling->types[0] == ISA_TYPE_s64 || spelling->types[0] == ISA_TYPE_u64);
}

static bool is_narrow_twin(const isa_spelling *wide, const isa_spelling *spelling)
{
    return spelling->operation == wide->operation && spelling->types[0] == ISA_TYPE_u32;
}

/* Whether the other side of the branch that leads to it divides in 32 bits. LLVM makes that pair
 * itself, and takes the long way only for operands that need it. */
static bool has_fast_path(const ir_function *code, uint32_t division)
{
    const uint32_t block = code->instructions[division].block;

    if (graph_degree(&code->predecessors, block) != 1)
        return false;

    uint32_t test = *graph_targets(&code->predecessors, block), own = block;

    /* The test may be followed by a lone `bra`. */
    if (graph_degree(&code->successors, test) == 1 &&
        graph_degree(&code->predecessors, test) == 1) {
        own = test;
        test = *graph_targets(&code->predecessors, own);
    }
    if (graph_degree(&code->successors, test) != 2)
        return false;

    const uint32_t *sides = graph_targets(&code->successors, test);
    uint32_t other = sides[sides[0] == own];

    if (code->blocks[other].end - code->blocks[other].first == 1 &&
        graph_degree(&code->successors, other) == 1)
        other = *graph_targets(&code->successors, other);
    for (uint32_t i = code->blocks[other].first;
         i < code->blocks[other].end && i < code->blocks[other].first + LONGEST_FAST_PATH; i++) {
        if (is_narrow_twin(ir_spelling(code, division), ir_spelling(code, i)))
            return graph_degree(&code->predecessors, other) == 1;
    }
    return false;
}

static void check(lint_context *lint)
{
    flow_function *flow = lint->flow;

    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const ir_instruction *instruction = &flow->code->instructions[i];

        if (!is_wide_division(instruction->form->spelling) || !flow_can_run(flow, i))
            continue;

        const flow_value divisor =
            flow_operand_value(flow, i, ir_operand_named(lint->code, i, "b"));

        if (!flow_is_constant(&divisor) && !has_fast_path(flow->code, i))
            lint_report(lint, instruction->node,
                        "'%s' by a value that is not constant is a long routine in software",
                        instruction->form->spelling->text);
    }
}

#define EXAMPLE(body)                                                                              \
    ".visible .func (.reg .b64 %row) row_of(.reg .b32 %index, .reg .b32 %width)\n"                 \
    "{\n" body "    ret;\n"                                                                        \
    "}\n"

const lint_rule lint_int64_division = {
    .name = "int64-division",
    .group = LINT_PERFORMANCE,
    .summary = "A 64-bit div or rem has a divisor that is not constant",
    .explanation = "GPUs divide integers in software, and the 64-bit routine is much longer than "
                   "the 32-bit one. It often comes from index arithmetic in `size_t` whose values "
                   "would fit in 32 bits.\n\n"
                   "The rule is silent when the divisor is a constant, or a register that holds "
                   "the same one on every path, and when a branch just before it chooses between "
                   "it and a 32-bit division.",
    .bad_example = EXAMPLE("    .reg .b64 %a, %b;\n"
                           "    cvt.u64.u32 %a, %index;\n"
                           "    cvt.u64.u32 %b, %width;\n"
                           "    div.u64 %row, %a, %b;\n"),
    .good_example = EXAMPLE("    .reg .b32 %quotient;\n"
                            "    div.u32 %quotient, %index, %width;\n"
                            "    cvt.u64.u32 %row, %quotient;\n"),
    .concerns = is_wide_division,
    .check_function = check,
};
