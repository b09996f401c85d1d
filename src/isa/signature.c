/* Turning a form and a spelling into the lists of operands that the spelling can take. */
#include "isa/match.h"

#include <string.h>

static const isa_operand *resolve_operands(arena *memory, isa_scope *scope, isa_run rows,
                                           size_t *count);

static const isa_interval *resolve_values(arena *memory, isa_scope *scope, isa_run rows)
{
    isa_interval *values = rows.count ? ARENA_ARRAY(memory, isa_interval, rows.count) : NULL;

    for (size_t i = 0; i < rows.count; i++) {
        values[i].low = isa_evaluate(scope, isa_bounds[rows.first + i].low);
        values[i].high = isa_evaluate(scope, isa_bounds[rows.first + i].high);
    }
    return values;
}

static bool has_alternate_format(const isa_spelling *spelling)
{
    for (size_t i = 0; i < spelling->type_count; i++)
        if (isa_type_kind_of(spelling->types[i]) == ISA_KIND_FORMAT)
            return true;
    return false;
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static isa_operand resolve_operand(arena *memory, isa_scope *scope, const isa_operand_row *row)
{
    isa_operand operand = {
        .name = isa_strings[row->name],
        .shape = row->shape,
        .role = row->role,
        .attributes = row->attributes,
        .selectors = isa_strings[row->selectors],
        .value_count = row->bounds.count,
    };

    if (has_alternate_format(scope->spelling))
        operand.attributes &= ~(uint32_t)ISA_ATTRIBUTE_wider;
    for (size_t i = 0; i < ISA_MAX_OPERAND_TYPES; i++)
        operand.types[i] = (isa_type)isa_evaluate(scope, row->types[i]);
    operand.length = (unsigned)isa_evaluate(scope, row->length);
    operand.space = (isa_space)isa_evaluate(scope, row->space);
    operand.multiple = isa_evaluate(scope, row->multiple);
    operand.values = resolve_values(memory, scope, row->bounds);
    operand.parts = resolve_operands(memory, scope, row->parts, &operand.part_count);
    return operand;
}

static const isa_operand *resolve_operands(arena *memory, isa_scope *scope, isa_run rows,
                                           size_t *count)
{
    isa_operand *operands = rows.count ? ARENA_ARRAY(memory, isa_operand, rows.count) : NULL;

    *count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const isa_operand_row *row = &isa_operands[rows.first + i];

        if (!isa_evaluate(scope, row->condition))
            continue;

        isa_operand operand = resolve_operand(memory, scope, row);

        /* A pair whose second half does not exist is just its first. */
        if (operand.shape == ISA_SHAPE_PAIR && operand.part_count == 1)
            operand = operand.parts[0];
        operands[(*count)++] = operand;
    }
    return operands;
}
/* NOLINTEND(misc-no-recursion) */

/* Bit i of `kept` says whether to keep the i-th optional operand. */
static isa_signature with_optional_operands(arena *memory, isa_signature full, unsigned kept)
{
    isa_operand *operands = ARENA_ARRAY(memory, isa_operand, full.operand_count);
    size_t count = 0;

    for (size_t i = 0; i < full.operand_count; i++) {
        bool is_optional = isa_operand_is(&full.operands[i], ISA_ATTRIBUTE_optional);

        if (!is_optional || (kept & 1))
            operands[count++] = full.operands[i];
        kept >>= is_optional;
    }
    full.operands = operands;
    full.operand_count = count;
    return full;
}

static void apply_rules(arena *memory, isa_spelling *spelling, isa_signature *signature)
{
    const isa_form_row *form = signature->form;

    spelling->effects |= form->effects;
    for (size_t i = 0; i < form->rules.count; i++) {
        const isa_rule_row *rule = &isa_rules[form->rules.first + i];
        isa_scope scope = {.spelling = spelling, .filling = signature->filling};

        if (!isa_evaluate(&scope, rule->when) && !scope.lacked_fact)
            continue;
        if (rule->per_use)
            VECTOR_PUSH(memory, &signature->rules_per_use, rule);
        else if (rule->kind == ISA_RULE_NEEDS)
            VECTOR_PUSH(memory, &signature->gates, rule);
        else if (rule->kind == ISA_RULE_EFFECTS)
            spelling->effects |= rule->what;
    }
}

void isa_add_signatures(arena *memory, isa_spelling *spelling, const isa_match *match)
{
    isa_filling *filling = ARENA_NEW(memory, isa_filling);
    isa_scope scope = {.spelling = spelling, .filling = filling};
    isa_signature full = {.form = match->form, .filling = filling};
    unsigned variants = 1;

    *filling = match->filling;
    apply_rules(memory, spelling, &full);
    full.operands = resolve_operands(memory, &scope, match->form->operands, &full.operand_count);
    for (size_t i = 0; i < full.operand_count; i++)
        variants <<= isa_operand_is(&full.operands[i], ISA_ATTRIBUTE_optional);

    isa_signature *all = ARENA_ARRAY(memory, isa_signature, spelling->signature_count + variants);

    if (spelling->signature_count > 0)
        memcpy(all, spelling->signatures, spelling->signature_count * sizeof *all);
    for (unsigned kept = 0; kept + 1 < variants; kept++)
        all[spelling->signature_count++] = with_optional_operands(memory, full, kept);
    all[spelling->signature_count++] = full;
    spelling->signatures = all;
}
