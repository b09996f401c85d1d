#include "sema/instruction.h"

#include "isa/explain.h"
#include "isa/wording.h"
#include "sema/operand.h"
#include "sema/operand_pattern.h"

/* What earlier instructions of one spelling and signature have shown. */
typedef struct precedent {
    bool gates_are_open;
    pattern_set fitting[ISA_MAX_OPERANDS];
} precedent;

struct instruction_state {
    sema_decoder decoder;
    precedent **precedents; /* by atom, then by signature */
    sema_cta_group cta_group;
};

static struct instruction_state *state_of(sema_checker *checker)
{
    if (!checker->instructions) {
        struct instruction_state *state = ARENA_NEW(checker->memory, struct instruction_state);

        state->decoder = sema_decoder_new(checker->memory, checker->module);
        state->precedents =
            ARENA_ARRAY(checker->memory, precedent *, atom_limit(&checker->module->atoms));
        checker->instructions = state;
    }
    return checker->instructions;
}

static bool has_source(const sema_instruction *instruction)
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
static uint32_t opcode_offset(const sema_instruction *instruction)
{
    const ptx_module *module = instruction->checker->module;
    const source *input = &module->input;
    const ptx_node guard = node_first_child(module, instruction->node);

    if (node_field(module, guard) != PTX_FIELD_GUARD)
        return node_at(module, instruction->node)->span.start;

    uint32_t offset = skip_space(input, node_at(module, guard)->span.end);

    for (size_t i = source_comment_from(input, offset);
         i < input->comments.count && input->comments.items[i].start == offset; i++)
        offset = skip_space(input, input->comments.items[i].end);
    return offset;
}

/* Whether the source has the first `length` bytes of the opcode in one piece. */
static bool source_opcode_matches(const sema_instruction *instruction, size_t length)
{
    return strncmp(source_text_at(&instruction->checker->module->input, opcode_offset(instruction)),
                   instruction->operands.spelling->text, length) == 0;
}

/* Narrows the latest error from the whole instruction to a part of its opcode. */
static void point_into_opcode(const sema_instruction *instruction, size_t offset, size_t length)
{
    const sema_checker *checker = instruction->checker;

    if (!checker->latest || !has_source(instruction) ||
        !source_opcode_matches(instruction, offset + length))
        return;

    const uint32_t start = opcode_offset(instruction) + (uint32_t)offset;

    diagnostics_place(checker->diagnostics, checker->latest, &checker->module->input,
                      (ptx_span){start, start + (uint32_t)length});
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

static bool check_gates(const sema_instruction *instruction, const isa_rule_list *rules)
{
    const sema_checker *checker = instruction->checker;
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

static const isa_rule_row *broken_rule(const sema_instruction *instruction)
{
    const isa_rule_list *rules = &instruction->operands.signature->rules_per_use;

    for (size_t i = 0; i < rules->count; i++)
        if (isa_rule_is_broken(scope_of(instruction), rules->items[i]))
            return rules->items[i];
    return NULL;
}

static bool check_rules_per_use(const sema_instruction *instruction)
{
    const isa_rule_row *rule = broken_rule(instruction);

    if (!rule)
        return check_gates(instruction, &instruction->operands.signature->rules_per_use);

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

static precedent *precedent_for(const sema_instruction *instruction)
{
    const sema_checker *checker = instruction->checker;
    const isa_spelling *spelling = instruction->operands.spelling;
    precedent **known =
        &checker->instructions->precedents[node_atom(checker->module, instruction->node)];

    if (!*known)
        *known = ARENA_ARRAY(checker->memory, precedent, spelling->signature_count);
    return *known + (instruction->operands.signature - spelling->signatures);
}

static void check_against_signature(const sema_instruction *instruction)
{
    const sema_operands *operands = &instruction->operands;
    const isa_signature *signature = operands->signature;
    precedent *known = precedent_for(instruction);

    known->gates_are_open = known->gates_are_open || check_gates(instruction, &signature->gates);
    if (!known->gates_are_open)
        return;
    for (size_t i = 0; i < operands->count; i++) {
        const pattern_set pattern =
            pattern_of(instruction->checker->symbols, &signature->operands[i], operands->nodes[i]);

        if (!(known->fitting[i] & pattern) && !sema_check_operand(instruction, i))
            return;
        known->fitting[i] |= pattern;
    }
    if (signature->rules_per_use.count == 0 || check_rules_per_use(instruction))
        run_hook(instruction);
}

/* Modifiers may stand apart, but to ptxas a name such as `mul.lo` is one token. */
static bool check_name_is_whole(const sema_instruction *instruction)
{
    const isa_spelling *spelling = instruction->operands.spelling;
    const char *name = spelling->name->text;

    if (spelling->name_modifier_count == 0 || !has_source(instruction) ||
        source_opcode_matches(instruction, strlen(name)))
        return true;
    sema_error(instruction->checker, instruction->node, "'%s' must be written as one word", name);
    return false;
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
    } else if (operands_are_valid && check_name_is_whole(&it)) {
        if (it.operands.spelling->signature_count > 1)
            choose_signature(&it);
        check_against_signature(&it);
    }
}
