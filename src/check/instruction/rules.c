#include "check/instruction/rules.h"

#include "check/instruction/spelling.h"
#include "isa/wording.h"

/* NOLINTNEXTLINE(misc-no-recursion): parts nest at most three deep. */
static bool has_sink(const ir_operand *operand)
{
    FOR_EACH_PART(part, operand) {
        if (has_sink(part))
            return true;
    }
    return operand->kind == IR_SINK;
}

static bool answer(const void *context, isa_operator fact, const char *name, int64_t *value)
{
    const instruction_check *instruction = context;

    if (fact == ISA_EXPR_INDEPENDENT) {
        *value = (instruction->checker->symbols->target_options & TARGET_TEXMODE_INDEPENDENT) != 0;
        return true;
    }

    const ir_operand *term = ir_find_operand(instruction->signature, instruction->operands, name);

    *value = 0;
    if (!term)
        return fact != ISA_EXPR_VALUE && fact != ISA_EXPR_WIDTH;
    switch (fact) {
    case ISA_EXPR_GIVEN:
        *value = true;
        return true;
    case ISA_EXPR_CONSTANT:
        *value = ir_is_constant(term);
        return true;
    case ISA_EXPR_NEGATED:
        *value = term->is_negated;
        return true;
    case ISA_EXPR_SELECTED:
        *value = term->has_suffix;
        return true;
    case ISA_EXPR_DISCARDS:
        *value = has_sink(term);
        return true;
    case ISA_EXPR_VALUE:
        *value = (int64_t)term->bits;
        return term->kind == IR_INTEGER;
    default:
        *value = isa_type_bits(term->type);
        return term->kind == IR_REGISTER;
    }
}

static isa_scope scope_of(const instruction_check *instruction)
{
    return (isa_scope){.spelling = instruction->spelling,
                       .filling = instruction->signature->filling,
                       .facts = answer,
                       .context = instruction};
}

/* The operand that a rule is about, or failing that the instruction. */
static ptx_node subject_of(const instruction_check *instruction, const isa_rule_row *rule)
{
    const char *name = isa_rule_operand(rule);
    const ir_operand *operand =
        name ? ir_find_operand(instruction->signature, instruction->operands, name) : NULL;

    return operand ? operand->node : instruction->node;
}

static bool require_rule(const instruction_check *instruction, const isa_rule_row *rule)
{
    check_context *checker = instruction->checker;
    arena *scratch = arena_child(checker->memory);
    const size_t errors = checker->error_count;

    check_require(
        checker, instruction->node, &isa_gates[rule->what], "%s",
        isa_rule_feature(scratch, scope_of(instruction), instruction->signature->form, rule));
    arena_free(scratch);
    if (checker->error_count > errors)
        instruction_point_at_opcode(instruction);
    return checker->error_count == errors;
}

/* Orders closed gates, so that the one reported is the one that asks the most. */
static unsigned severity_of(const isa_rule_row *rule)
{
    const isa_gate *gate = &isa_gates[rule->what];

    return gate->ranges[0].targets[0].number + 2U * gate->ranges[0].since + gate->removed.since;
}

bool instruction_check_gates(const instruction_check *instruction, const isa_rule_list *rules)
{
    const check_context *checker = instruction->checker;
    const isa_rule_row *worst = NULL;
    bool passes = true;

    for (size_t i = 0; i < rules->count; i++) {
        const isa_rule_row *rule = rules->items[i];

        if (rule->kind != ISA_RULE_NEEDS)
            continue;
        if (!checker->observe_gate && isa_gate_allows(&isa_gates[rule->what], checker->header))
            continue;
        if (!isa_rule_applies(scope_of(instruction), rule))
            continue;
        if (checker->observe_gate)
            passes &= require_rule(instruction, rule);
        else if (!worst || severity_of(rule) > severity_of(worst))
            worst = rule;
    }
    return worst ? require_rule(instruction, worst) : passes;
}

const isa_rule_row *instruction_broken_rule(const instruction_check *instruction)
{
    const isa_rule_list *rules = &instruction->signature->rules_per_use;

    for (size_t i = 0; i < rules->count; i++)
        if (isa_rule_is_broken(scope_of(instruction), rules->items[i]))
            return rules->items[i];
    return NULL;
}

bool instruction_check_rules(const instruction_check *instruction)
{
    const isa_rule_row *rule = instruction_broken_rule(instruction);

    if (!rule)
        return instruction_check_gates(instruction, &instruction->signature->rules_per_use);

    arena *scratch = arena_child(instruction->checker->memory);

    check_error(
        instruction->checker, CODE_BAD_COMBINATION, subject_of(instruction, rule), "%s",
        isa_rule_complaint(scratch, scope_of(instruction), instruction->signature->form, rule));
    arena_free(scratch);
    return false;
}
