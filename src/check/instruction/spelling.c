#include "check/instruction/spelling.h"

#include "isa/explain.h"
#include "isa/wording.h"

static bool has_source(const instruction_check *instruction)
{
    return !node_has_flag(instruction->checker->module, instruction->node,
                          NODE_UNSOURCED | NODE_SPAN_SET | NODE_EDITED);
}

static uint32_t skip_space(const source *input, uint32_t offset)
{
    while (is_space(*source_text_at(input, offset)))
        offset++;
    return offset;
}

/* Where the opcode starts in an instruction that has source text. */
static uint32_t opcode_offset(const instruction_check *instruction)
{
    const ptx_module *module = instruction->checker->module;
    const source *input = &module->input;
    const ir_operand *guard = ir_guard(instruction->code, instruction->index);

    if (!guard)
        return node_span(module, instruction->node).start;

    uint32_t offset = skip_space(input, node_span(module, guard->node).end);

    for (size_t i = source_comment_from(input, offset);
         i < input->comments.count && input->comments.items[i].start == offset; i++)
        offset = skip_space(input, input->comments.items[i].end);
    return offset;
}

/* Whether the source has the first `length` bytes of the opcode in one piece. */
static bool source_opcode_matches(const instruction_check *instruction, size_t length)
{
    return strncmp(source_text_at(&instruction->checker->module->input, opcode_offset(instruction)),
                   instruction->spelling->text, length) == 0;
}

/* Narrows the latest error from the whole instruction to a part of its opcode. */
static void point_into_opcode(const instruction_check *instruction, size_t offset, size_t length)
{
    const check_context *checker = instruction->checker;

    if (!checker->latest || !has_source(instruction) ||
        !source_opcode_matches(instruction, offset + length))
        return;

    const uint32_t start = opcode_offset(instruction) + (uint32_t)offset;

    diagnostics_place(checker->diagnostics, checker->latest, &checker->module->input,
                      (ptx_span){start, start + (uint32_t)length});
}

void instruction_point_at_opcode(const instruction_check *instruction)
{
    point_into_opcode(instruction, 0, instruction->spelling->length);
}

void instruction_report_spelling(const instruction_check *instruction)
{
    check_context *checker = instruction->checker;
    arena *scratch = arena_child(checker->memory);
    isa_explanation why = {.message = ""};

    if (!check_is_capped(checker))
        why = isa_explain(scratch, instruction->spelling);
    check_error(checker,
                instruction->spelling->opcode == ISA_OP_NONE ? CODE_UNKNOWN_INSTRUCTION
                                                             : CODE_BAD_MODIFIERS,
                instruction->node, "%s", why.message);
    point_into_opcode(instruction, why.offset, why.length);
    if (why.suggestion && checker->latest)
        check_fix(checker, checker->latest->span,
                  arena_string(scratch, instruction->spelling->text + why.offset, why.length),
                  why.suggestion, FIX_IS_A_GUESS);
    if (why.closest_form)
        check_note(checker, NO_NODE, "the closest form is '%s'", why.closest_form);
    arena_free(scratch);
}

static size_t difference(size_t a, size_t b)
{
    return a > b ? a - b : b - a;
}

void instruction_report_count(const instruction_check *instruction)
{
    check_context *checker = instruction->checker;
    const isa_spelling *spelling = instruction->spelling;
    const size_t given = instruction->operand_count;
    const isa_signature *closest = spelling->signatures;
    arena *scratch = arena_child(checker->memory);
    buffer counts = {.memory = scratch};
    unsigned possible = 0;

    for (size_t i = 0; i < spelling->signature_count; i++) {
        const isa_signature *signature = &spelling->signatures[i];

        possible |= 1U << signature->operand_count;
        if (difference(signature->operand_count, given) < difference(closest->operand_count, given))
            closest = signature;
    }
    for (unsigned count = 0, said = 0; count <= ISA_MAX_OPERANDS; count++)
        if (possible >> count & 1)
            buffer_format(&counts, "%s%u",
                          isa_separator(said++, (size_t)__builtin_popcount(possible), " or "),
                          count);
    check_error(checker, CODE_OPERAND_COUNT, instruction->node,
                "'%s' takes %s operand%s, but %zu %s given", spelling->text,
                possible == 1 ? "no" : buffer_text(&counts), possible == 2 ? "" : "s", given,
                given == 1 ? "was" : "were");
    if (closest->operand_count > 0)
        check_note(checker, NO_NODE, "the closest form is '%s'",
                   isa_signature_syntax(scratch, spelling, closest));
    arena_free(scratch);
}
