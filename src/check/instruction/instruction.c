#include "check/instruction/instruction.h"

#include "check/instruction/hooks.h"
#include "check/instruction/operand.h"
#include "check/instruction/operand_pattern.h"
#include "check/instruction/rules.h"
#include "check/instruction/spelling.h"
#include "check/instruction/syntax.h"
#include "check/module/checks.h"

/* What earlier instructions of one form have shown, so that later ones need not be asked. */
typedef struct precedent {
    isa_target open_on; /* its gates are open on this target; one in a body can close them again */
    pattern_set fitting[ISA_MAX_OPERANDS];
} precedent;

struct instruction_state {
    VECTOR(precedent) precedents; /* by form */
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
static const ir_form *choose_form(instruction_check *instruction, const ir_form *decoded)
{
    const ir_form *forms = ir_forms_of(instruction->code->program, instruction->node);
    const ir_form *best = decoded;
    instruction_check trial = *instruction;

    for (size_t i = 1; i <= instruction->spelling->signature_count; i++) {
        trial.signature = forms[i].signature;
        if (&forms[i] != best && trial.signature->operand_count == instruction->operand_count &&
            fitness(&trial) > fitness(instruction)) {
            best = &forms[i];
            instruction->signature = best->signature;
        }
    }
    return best;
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

static precedent *precedent_for(check_context *checker, const ir_form *form)
{
    struct instruction_state *state = checker->instructions;

    while (state->precedents.count <= form->index)
        VECTOR_PUSH(checker->memory, &state->precedents, (precedent){0});
    if (checker->ignores_precedents)
        state->precedents.items[form->index] = (precedent){0};
    return &state->precedents.items[form->index];
}

static void check_against_form(const instruction_check *instruction, const ir_form *form)
{
    const isa_signature *signature = form->signature;
    const isa_target target = instruction->checker->header.target;
    precedent *known = precedent_for(instruction->checker, form);

    if (!isa_target_equal(known->open_on, target) &&
        !instruction_check_gates(instruction, &signature->gates))
        return;
    known->open_on = target;
    for (size_t i = 0; i < instruction->operand_count; i++) {
        const pattern_set pattern = pattern_of(&signature->operands[i], &instruction->operands[i]);

        if (!(known->fitting[i] & pattern) && !check_operand(instruction, i))
            return;
        known->fitting[i] |= pattern;
    }
    if (signature->rules_per_use.count == 0 || instruction_check_rules(instruction))
        run_hook(instruction);
}

void check_instruction(check_context *checker, const ir_function *code, uint32_t index)
{
    if (!checker->instructions)
        checker->instructions = ARENA_NEW(checker->memory, struct instruction_state);

    const ir_instruction *at = &code->instructions[index];
    const isa_spelling *spelling = at->form->spelling;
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

    if (spelling->signature_count == 0)
        instruction_report_spelling(&it);
    else if (operands_are_valid && !it.signature)
        instruction_report_count(&it);
    else if (operands_are_valid)
        check_against_form(&it,
                           spelling->signature_count > 1 ? choose_form(&it, at->form) : at->form);
}
