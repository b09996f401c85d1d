#include "check/instruction/instruction.h"

#include "check/instruction/operand.h"
#include "check/instruction/operand_pattern.h"
#include "check/instruction/rules.h"
#include "check/instruction/spelling.h"

/* What earlier instructions of one spelling and signature have shown. */
typedef struct precedent {
    isa_target open_on; /* a `.target` in a body can close the gates again */
    pattern_set fitting[ISA_MAX_OPERANDS];
} precedent;

struct instruction_state {
    sema_decoder decoder;
    VECTOR(precedent *) precedents; /* by spelling, then by signature */
    cta_group_choice cta_group;
};

static struct instruction_state *state_of(check_context *checker)
{
    if (!checker->instructions) {
        struct instruction_state *state = ARENA_NEW(checker->memory, struct instruction_state);

        state->decoder = sema_decoder_new(checker->memory, checker->module);
        checker->instructions = state;
    }
    return checker->instructions;
}

static size_t fitness(const instruction_check *instruction)
{
    size_t fitting = 0;

    for (size_t i = 0; i < instruction->operands.count; i++)
        fitting += operand_fits(instruction, i);
    return fitting == instruction->operands.count && !instruction_broken_rule(instruction)
               ? SIZE_MAX
               : fitting;
}

/* The shapes chose a signature. Among several of one length, the types have the last word. */
static void choose_signature(instruction_check *instruction)
{
    sema_operands *operands = &instruction->operands;
    instruction_check trial = *instruction;

    for (size_t i = 0; i < operands->spelling->signature_count; i++) {
        trial.operands.signature = &operands->spelling->signatures[i];
        if (trial.operands.signature != operands->signature &&
            trial.operands.signature->operand_count == operands->count &&
            fitness(&trial) > fitness(instruction))
            operands->signature = trial.operands.signature;
    }
}

static void run_hook(const instruction_check *instruction)
{
    switch ((isa_hook)instruction->operands.signature->form->hook) {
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

static precedent *precedent_for(const instruction_check *instruction)
{
    const check_context *checker = instruction->checker;
    const isa_spelling *spelling = instruction->operands.spelling;
    struct instruction_state *state = checker->instructions;
    const size_t index = sema_spelling_index(&state->decoder, instruction->node);

    while (state->precedents.count <= index)
        VECTOR_PUSH(checker->memory, &state->precedents, NULL);

    precedent **known = &state->precedents.items[index];

    if (!*known)
        *known = ARENA_ARRAY(checker->memory, precedent, spelling->signature_count);
    return *known + (instruction->operands.signature - spelling->signatures);
}

static void check_against_signature(const instruction_check *instruction)
{
    const sema_operands *operands = &instruction->operands;
    const isa_signature *signature = operands->signature;
    const isa_target target = instruction->checker->header.target;
    precedent *known = precedent_for(instruction);

    if (!isa_target_equal(known->open_on, target) &&
        !instruction_check_gates(instruction, &signature->gates))
        return;
    known->open_on = target;
    for (size_t i = 0; i < operands->count; i++) {
        const pattern_set pattern =
            pattern_of(instruction->checker->symbols, &signature->operands[i], operands->nodes[i]);

        if (!(known->fitting[i] & pattern) && !check_operand_at(instruction, i))
            return;
        known->fitting[i] |= pattern;
    }
    if (signature->rules_per_use.count == 0 || instruction_check_rules(instruction))
        run_hook(instruction);
}

void check_against_forms(check_context *checker, ptx_node instruction, bool operands_are_valid)
{
    instruction_check it;

    it.checker = checker;
    it.node = instruction;
    it.cta_group = &state_of(checker)->cta_group;
    sema_operands_of(&state_of(checker)->decoder, instruction, &it.operands);

    if (it.operands.spelling->signature_count == 0) {
        instruction_report_spelling(&it);
    } else if (operands_are_valid && !it.operands.signature) {
        instruction_report_count(&it);
    } else if (operands_are_valid) {
        if (it.operands.spelling->signature_count > 1)
            choose_signature(&it);
        check_against_signature(&it);
    }
}
