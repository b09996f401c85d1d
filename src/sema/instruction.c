#include "sema/instruction.h"

#include "isa/explain.h"
#include "isa/wording.h"
#include "sema/operand.h"

struct instruction_state {
    sema_decoder decoder;
    /* By atom: the latest signature of that spelling whose own gates were all found open. */
    const isa_signature **cleared;
    sema_cta_group cta_group;
};

static struct instruction_state *state_of(sema_checker *checker)
{
    if (!checker->instructions) {
        struct instruction_state *state = ARENA_NEW(checker->memory, struct instruction_state);

        state->decoder = sema_decoder_new(checker->memory, checker->module);
        state->cleared = ARENA_ARRAY(checker->memory, const isa_signature *,
                                     atom_limit(&checker->module->atoms));
        checker->instructions = state;
    }
    return checker->instructions;
}

/* Narrows the latest error from the whole instruction to a part of its opcode, if the source has
 * the opcode in one piece. */
static void point_into_opcode(const sema_instruction *instruction, size_t offset, size_t length)
{
    const sema_checker *checker = instruction->checker;
    const ptx_module *module = checker->module;
    const isa_spelling *spelling = instruction->operands.spelling;
    const ptx_node guard = node_child(module, instruction->node, PTX_FIELD_GUARD);
    ptx_span span = node_at(module, instruction->node)->span;

    if (!checker->latest ||
        node_has_flag(module, instruction->node, NODE_UNSOURCED | NODE_SPAN_SET | NODE_EDITED))
        return;
    if (guard.id)
        span.start = node_at(module, guard)->span.end;
    while (span.start < span.end && is_space(*source_text_at(&module->input, span.start)))
        span.start++;
    if (span.start + spelling->length > span.end ||
        memcmp(source_text_at(&module->input, span.start), spelling->text, spelling->length) != 0)
        return;
    span.start += (uint32_t)offset;
    span.end = span.start + (uint32_t)length;
    diagnostics_place(checker->diagnostics, checker->latest, &module->input, span);
}

static void point_at_opcode(const sema_instruction *instruction)
{
    point_into_opcode(instruction, 0, instruction->operands.spelling->length);
}

static void report_spelling(const sema_instruction *instruction)
{
    sema_checker *checker = instruction->checker;
    arena *scratch = arena_child(checker->memory);
    isa_explanation why = {.message = ""};

    if (!sema_is_capped(checker))
        why = isa_explain(scratch, instruction->operands.spelling);
    sema_error(checker, instruction->node, "%s", why.message);
    point_into_opcode(instruction, why.offset, why.length);
    if (why.closest_form)
        sema_note(checker, NO_NODE, "the closest form is '%s'", why.closest_form);
    arena_free(scratch);
}

static size_t difference(size_t a, size_t b)
{
    return a > b ? a - b : b - a;
}

static void report_operand_count(const sema_instruction *instruction)
{
    sema_checker *checker = instruction->checker;
    const isa_spelling *spelling = instruction->operands.spelling;
    const size_t given = instruction->operands.count;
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
    sema_error(checker, instruction->node, "'%s' takes %s operand%s, but %zu %s given",
               spelling->text, possible == 1 ? "no" : buffer_text(&counts),
               possible == 2 ? "" : "s", given, given == 1 ? "was" : "were");
    if (closest->operand_count > 0)
        sema_note(checker, NO_NODE, "the closest form is '%s'",
                  isa_signature_syntax(scratch, spelling, closest));
    arena_free(scratch);
}

static bool has_sink(const ptx_module *module, ptx_node operand)
{
    FOR_EACH_DESCENDANT(node, module, operand) {
        if (node_kind(module, node) == PTX_NODE_SINK)
            return true;
    }
    return false;
}

static bool answer(const void *context, isa_operator fact, const char *name, int64_t *value)
{
    const sema_instruction *instruction = context;
    sema_checker *checker = instruction->checker;

    if (fact == ISA_EXPR_INDEPENDENT) {
        *value = (checker->symbols->target_options & SEMA_TEXMODE_INDEPENDENT) != 0;
        return true;
    }

    const ptx_node node = sema_operand_named(checker->module, &instruction->operands, name);
    const sema_term term = sema_term_of(checker, node);

    switch (fact) {
    case ISA_EXPR_GIVEN:
        *value = node.id != 0;
        return true;
    case ISA_EXPR_CONSTANT:
        *value = term.kind == TERM_INTEGER || term.kind == TERM_FLOAT;
        return true;
    case ISA_EXPR_NEGATED:
        *value = term.prefix == ATOM_MINUS;
        return true;
    case ISA_EXPR_SELECTED:
        *value = term.suffix.id != 0;
        return true;
    case ISA_EXPR_DISCARDS:
        *value = has_sink(checker->module, node);
        return true;
    case ISA_EXPR_VALUE:
        *value = (int64_t)term.value.bits;
        return term.kind == TERM_INTEGER;
    default:
        *value = isa_type_bits(term.type);
        return term.kind == TERM_REGISTER;
    }
}

static isa_scope scope_of(const sema_instruction *instruction)
{
    return (isa_scope){.spelling = instruction->operands.spelling,
                       .filling = instruction->operands.signature->filling,
                       .facts = answer,
                       .context = instruction};
}

static bool require_rule(const sema_instruction *instruction, const isa_rule_row *rule)
{
    sema_checker *checker = instruction->checker;
    arena *scratch = arena_child(checker->memory);
    const size_t errors = checker->error_count;

    sema_require(checker, instruction->node, &isa_gates[rule->what], "%s",
                 isa_rule_feature(scratch, scope_of(instruction),
                                  instruction->operands.signature->form, rule));
    arena_free(scratch);
    if (checker->error_count > errors)
        point_at_opcode(instruction);
    return checker->error_count == errors;
}

/* Orders closed gates, so that the one reported is the one that asks the most. */
static unsigned severity_of(const isa_rule_row *rule)
{
    const isa_gate *gate = &isa_gates[rule->what];

    return gate->ranges[0].targets[0].number + 2U * gate->ranges[0].since + gate->removed.since;
}

static bool check_gates(const sema_instruction *instruction, bool per_use)
{
    const sema_checker *checker = instruction->checker;
    const isa_run rules = instruction->operands.signature->form->rules;
    const isa_rule_row *worst = NULL;
    bool passes = true;

    for (size_t i = 0; i < rules.count; i++) {
        const isa_rule_row *rule = &isa_rules[rules.first + i];

        if (rule->kind != ISA_RULE_NEEDS || rule->per_use != per_use)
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

static const isa_rule_row *broken_rule(const sema_instruction *instruction)
{
    const isa_signature *signature = instruction->operands.signature;
    const isa_rule_row *rules = &isa_rules[signature->form->rules.first];

    for (size_t i = 0; signature->has_rules_per_use && i < signature->form->rules.count; i++)
        if (rules[i].per_use && isa_rule_is_broken(scope_of(instruction), &rules[i]))
            return &rules[i];
    return NULL;
}

static bool check_rules_per_use(const sema_instruction *instruction)
{
    const isa_rule_row *rule = broken_rule(instruction);

    if (!rule)
        return check_gates(instruction, true);

    arena *scratch = arena_child(instruction->checker->memory);

    sema_error(instruction->checker, instruction->node, "%s",
               isa_rule_complaint(scratch, scope_of(instruction),
                                  instruction->operands.signature->form, rule));
    arena_free(scratch);
    return false;
}

static size_t fitness(const sema_instruction *instruction)
{
    size_t fitting = 0;

    for (size_t i = 0; i < instruction->operands.count; i++)
        fitting += sema_operand_fits(instruction, i);
    return fitting == instruction->operands.count && !broken_rule(instruction) ? SIZE_MAX : fitting;
}

/* The shapes chose a signature. Among several of one length, the types have the last word. */
static void choose_signature(sema_instruction *instruction)
{
    sema_operands *operands = &instruction->operands;
    sema_instruction trial = *instruction;

    for (size_t i = 0; i < operands->spelling->signature_count; i++) {
        trial.operands.signature = &operands->spelling->signatures[i];
        if (trial.operands.signature != operands->signature &&
            trial.operands.signature->operand_count == operands->count &&
            fitness(&trial) > fitness(instruction))
            operands->signature = trial.operands.signature;
    }
}

static void run_hook(const sema_instruction *instruction)
{
    switch ((isa_hook)instruction->operands.signature->form->hook) {
    case ISA_HOOK_NONE:
        break;
#define X(name)                                                                                    \
    case ISA_HOOK_##name:                                                                          \
        sema_hook_##name(instruction);                                                             \
        break;
        ISA_HOOKS(X)
#undef X
    }
}

static void check_against_signature(const sema_instruction *instruction)
{
    const sema_checker *checker = instruction->checker;
    const isa_signature *signature = instruction->operands.signature;
    const isa_signature **cleared =
        &checker->instructions->cleared[node_atom(checker->module, instruction->node)];

    if (*cleared != signature) {
        if (!check_gates(instruction, false))
            return;
        *cleared = signature;
    }
    for (size_t i = 0; i < instruction->operands.count; i++)
        if (!sema_check_operand(instruction, i))
            return;
    if (!signature->has_rules_per_use || check_rules_per_use(instruction))
        run_hook(instruction);
}

void sema_check_instruction(sema_checker *checker, ptx_node instruction, bool operands_are_valid)
{
    sema_instruction it;

    it.checker = checker;
    it.node = instruction;
    it.cta_group = &state_of(checker)->cta_group;
    sema_operands_of(&state_of(checker)->decoder, instruction, &it.operands);

    /* A newer ISA may have added the opcode, the modifier or the operand. */
    if (!it.operands.signature && checker->is_newer)
        return;
    if (it.operands.spelling->signature_count == 0) {
        report_spelling(&it);
    } else if (operands_are_valid && !it.operands.signature) {
        report_operand_count(&it);
    } else if (operands_are_valid) {
        if (it.operands.spelling->signature_count > 1)
            choose_signature(&it);
        check_against_signature(&it);
    }
}
