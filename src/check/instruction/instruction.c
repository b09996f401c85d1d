#include "check/instruction/instruction.h"

#include "check/instruction/hooks.h"
#include "check/instruction/operand.h"
#include "check/instruction/precedent.h"
#include "check/instruction/rules.h"
#include "check/instruction/spelling.h"
#include "check/instruction/syntax.h"
#include "check/module/assembly.h"
#include "check/module/checks.h"

struct instruction_state {
    precedent_table precedents;
    cta_group_choice cta_group;
};

static size_t fitness(const instruction_check *instruction)
{
    size_t fitting = 0;

    for (size_t i = 0; i < instruction->operand_count; i++)
        fitting += operand_fits(instruction, i);
    return fitting == instruction->operand_count && !instruction_broken_rule(instruction) ? SIZE_MAX
                                                                                          : fitting;
}

/* The decoder went by shapes. Where several forms have those, any that takes the types will do, and
 * failing that the closest gives the best message. */
static void choose_signature(instruction_check *instruction)
{
    const isa_spelling *spelling = instruction->spelling;
    instruction_check trial = *instruction;

    for (size_t i = 0; i < spelling->signature_count; i++) {
        trial.signature = &spelling->signatures[i];
        if (trial.signature != instruction->signature &&
            trial.signature->operand_count == instruction->operand_count &&
            fitness(&trial) > fitness(instruction))
            instruction->signature = trial.signature;
    }
}

static void run_hook(const instruction_check *instruction)
{
    switch ((isa_hook)instruction->signature->form->hook) {
    case ISA_HOOK_NONE:
        break;
#define X(name)                                                                                    \
    case ISA_HOOK_##name:                                                                          \
        check_hook_##name(instruction);                                                            \
        break;
        ISA_HOOKS(X)
#undef X
    }
}

/* Whether the hook, having passed this instruction, would pass all that are like it. */
static bool hook_goes_by_shapes(const instruction_check *instruction)
{
    const isa_hook hook = instruction->signature->form->hook;

    if (hook != ISA_HOOK_mov && hook != ISA_HOOK_access && hook != ISA_HOOK_cvta &&
        hook != ISA_HOOK_fragments)
        return hook == ISA_HOOK_NONE;
    FOR_EACH_OPERAND(operand, instruction->code, instruction->index) {
        if (ir_is_name(operand) && operand->kind != IR_REGISTER)
            return false;
    }
    return true;
}

static void set_precedent(const instruction_check *instruction)
{
    check_context *checker = instruction->checker;
    precedent *known = precedent_add(checker->memory, &checker->instructions->precedents,
                                     instruction->code, instruction->index);

    if (!known)
        return;
    known->signature = (uint16_t)(instruction->signature - instruction->spelling->signatures + 1);
    known->is_settled =
        hook_goes_by_shapes(instruction) && !concerns_assembly(instruction->spelling);
}

static bool check_against_description(instruction_check *instruction)
{
    choose_signature(instruction);
    if (!instruction_check_gates(instruction, &instruction->signature->gates))
        return false;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        if (!check_operand(instruction, i))
            return false;
    }
    return instruction_check_rules(instruction);
}

/* `known` is its precedent, or NULL. */
static void check_instruction(check_context *checker, const ir_function *code, uint32_t index,
                              const precedent *known)
{
    const ir_instruction *at = &code->instructions[index];
    const isa_spelling *spelling = at->form->spelling;
    const size_t errors = checker->error_count;
    instruction_check it = {.checker = checker,
                            .code = code,
                            .index = index,
                            .node = at->node,
                            .spelling = spelling,
                            .signature = at->form->signature,
                            .operands = ir_operands(code, index),
                            .operand_count = at->operand_count,
                            .cta_group = &checker->instructions->cta_group};

    if (checker->module->has_spaced_opcodes && !check_opcode_spacing(checker, code, index))
        return;

    const bool operands_are_valid = check_operand_syntax(&it);

    if (spelling->signature_count == 0) {
        instruction_report_spelling(&it);
    } else if (!operands_are_valid) {
        return;
    } else if (!it.signature) {
        instruction_report_count(&it);
    } else if (known) {
        it.signature = &spelling->signatures[known->signature - 1];
        run_hook(&it);
    } else if (check_against_description(&it)) {
        run_hook(&it);
        if (checker->error_count == errors && !at->is_malformed &&
            !checker->program->takes_no_shortcut)
            set_precedent(&it);
    }
}

/* An instruction that a later ISA may have added is an error, but leaves its function sound. */
static bool may_be_new(const ir_function *code, uint32_t instruction)
{
    return !ir_signature(code, instruction) &&
           code->program->symbols->header.version > isa_version_newest();
}

NOT_INLINED static void check_unsettled(check_context *checker, body_check *body,
                                        const precedent *known)
{
    const ir_function *code = body->code;
    const size_t errors = checker->error_count;

    check_instruction(checker, code, body->next, known);
    if (may_be_new(code, body->next))
        body->excused_errors += checker->error_count - errors;
    if (concerns_assembly(ir_spelling(code, body->next)))
        VECTOR_PUSH(code->memory, &body->for_assembly, body->next);
}

body_check check_begin_body(check_context *checker, const ir_function *code)
{
    if (!checker->instructions)
        checker->instructions = ARENA_NEW(checker->memory, struct instruction_state);
    precedents_cover(checker->memory, &checker->instructions->precedents, code->program);
    return (body_check){.code = code};
}

void check_instructions_before(check_context *checker, body_check *body, uint32_t end)
{
    const ir_function *code = body->code;
    const precedent_table *precedents = &checker->instructions->precedents;
    const bool shapes_tell_all =
        !checker->module->has_spaced_opcodes && declarations_are_sound(checker);

    for (uint32_t i = body->next; i < end; i++) {
        const precedent *known = precedent_find(precedents, code, i);

        if (!known || !known->is_settled || code->instructions[i].is_malformed ||
            !shapes_tell_all) {
            body->next = i;
            check_unsettled(checker, body, known);
        }
    }
    body->next = end;
}

void check_forget_precedents(check_context *checker)
{
    precedent_table *table = checker->instructions ? &checker->instructions->precedents : NULL;

    for (size_t i = 0; table && i < table->roots.count; i++)
        table->roots.items[i] = (precedent){0};
}
