#include "isa/signature.h"

#include <string.h>

/* One choice of a form's optional operands, while its signature is made. */
typedef struct {
    arena *memory;
    isa_scope scope;
    const isa_form_row *form;
    uint32_t present; /* a bit for each of the form's operands that the signature has */
} variant;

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

static void set_spelling_property(isa_spelling *spelling, isa_property property, int64_t value)
{
    switch (property) {
#define X(name, kind)                                                                              \
    case ISA_PROPERTY_##name:                                                                      \
        spelling->name = (unsigned)value;                                                          \
        break;
        ISA_SPELLING_PROPERTIES(X)
#undef X
    default:
        break;
    }
}

static void set_operand_property(isa_operand *operand, isa_property property, int64_t value)
{
    isa_access *access = &operand->access;

    switch (property) {
    case ISA_PROPERTY_purpose:
        operand->purpose = (isa_purpose)value;
        break;
    case ISA_PROPERTY_spread:
        operand->spread = (isa_spread)value;
        break;
    case ISA_PROPERTY_bytes:
        access->bytes = (uint32_t)value;
        break;
    case ISA_PROPERTY_size_operand:
        access->size_operand = isa_strings[value];
        break;
    case ISA_PROPERTY_partial:
        access->is_partial = true;
        break;
    case ISA_PROPERTY_alignment:
        access->alignment = (uint32_t)value;
        break;
    case ISA_PROPERTY_alignment_operand:
        access->alignment_operand = isa_strings[value];
        break;
    case ISA_PROPERTY_lanes:
        access->lanes = (uint8_t)value;
        break;
    case ISA_PROPERTY_rows:
        access->rows = (uint8_t)value;
        break;
    case ISA_PROPERTY_row_bytes:
        access->row_bytes = (uint16_t)value;
        break;
    case ISA_PROPERTY_completion:
        access->completion = (isa_completion)value;
        break;
    case ISA_PROPERTY_proxy:
        access->proxy = (isa_proxy)value;
        break;
    default:
        break;
    }
}

static void describe_operand(variant *it, isa_string name, isa_operand *operand)
{
    const isa_rule_row *rules = &isa_rules[it->form->rules.first];
    isa_access *access = &operand->access;

    if (isa_role_touches_memory(operand->role))
        access->completion = it->scope.spelling->issues;
    for (size_t i = 0; i < it->form->rules.count; i++)
        if (rules[i].kind == ISA_RULE_OPERAND_HAS && rules[i].text == name &&
            isa_rule_applies(it->scope, &rules[i]))
            set_operand_property(operand, rules[i].property,
                                 isa_evaluate(&it->scope, (isa_expr)rules[i].what));
    /* PTX ISA, "Addresses as Operands": an address is a multiple of the size of its access. */
    if (access->alignment == 0)
        access->alignment = access->bytes ? access->bytes : 1;
}

/* A bit for each of the operands that the modifiers call for, optional ones included. */
static uint32_t existing_operands(isa_scope *scope, isa_run rows)
{
    uint32_t existing = 0;

    for (size_t i = 0; i < rows.count; i++)
        if (isa_evaluate(scope, isa_operands[rows.first + i].condition))
            existing |= UINT32_C(1) << i;
    return existing;
}

static const isa_operand *resolve_operands(variant *it, isa_run rows, uint32_t chosen,
                                           size_t *count);

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static isa_operand resolve_operand(variant *it, const isa_operand_row *row)
{
    isa_scope *scope = &it->scope;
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
    operand.values = resolve_values(it->memory, scope, row->bounds);
    operand.parts =
        resolve_operands(it, row->parts, existing_operands(scope, row->parts), &operand.part_count);
    describe_operand(it, row->name, &operand);

    /* A pair whose second half does not exist is just its first. */
    return operand.shape == ISA_SHAPE_PAIR && operand.part_count == 1 ? operand.parts[0] : operand;
}

static const isa_operand *resolve_operands(variant *it, isa_run rows, uint32_t chosen,
                                           size_t *count)
{
    isa_operand *operands =
        chosen ? ARENA_ARRAY(it->memory, isa_operand, (size_t)__builtin_popcount(chosen)) : NULL;

    *count = 0;
    for (size_t i = 0; chosen >> i; i++)
        if (chosen >> i & 1)
            operands[(*count)++] = resolve_operand(it, &isa_operands[rows.first + i]);
    return operands;
}
/* NOLINTEND(misc-no-recursion) */

/* Of the facts about operands, a signature settles only which are given. */
static bool answer_given(const void *context, isa_operator fact, const char *name, int64_t *value)
{
    const variant *it = context;
    const isa_operand_row *rows = &isa_operands[it->form->operands.first];

    *value = false;
    for (size_t i = 0; i < it->form->operands.count; i++)
        *value |= (it->present >> i & 1) && isa_strings[rows[i].name] == name;
    return fact == ISA_EXPR_GIVEN;
}

static void apply_rules(arena *memory, isa_spelling *spelling, isa_signature *signature)
{
    const isa_form_row *form = signature->form;

    spelling->effects |= form->effects;
    for (size_t i = 0; i < form->rules.count; i++) {
        const isa_rule_row *rule = &isa_rules[form->rules.first + i];
        isa_scope scope = {.spelling = spelling, .filling = signature->filling};

        if (rule->kind == ISA_RULE_OPERAND_HAS ||
            (!isa_evaluate(&scope, rule->when) && !scope.lacked_fact))
            continue;
        if (rule->per_use)
            VECTOR_PUSH(memory, &signature->rules_per_use, rule);
        else if (rule->kind == ISA_RULE_NEEDS)
            VECTOR_PUSH(memory, &signature->gates, rule);
        else if (rule->kind == ISA_RULE_EFFECTS)
            spelling->effects |= rule->what;
        else if (rule->kind == ISA_RULE_HAS)
            set_spelling_property(spelling, rule->property,
                                  isa_evaluate(&scope, (isa_expr)rule->what));
    }
    if (spelling->issues)
        spelling->effects |= ISA_EFFECT_async;
}

static uint32_t optional_operands(isa_run rows)
{
    uint32_t optional = 0;

    for (size_t i = 0; i < rows.count; i++)
        if (isa_operands[rows.first + i].attributes & ISA_ATTRIBUTE_optional)
            optional |= UINT32_C(1) << i;
    return optional;
}

void isa_add_signatures(arena *memory, isa_spelling *spelling, const isa_match *match)
{
    const isa_run rows = match->form->operands;
    isa_filling *filling = ARENA_NEW(memory, isa_filling);
    isa_signature signature = {.form = match->form, .filling = filling};
    variant it = {.memory = memory, .form = match->form};

    *filling = match->filling;
    it.scope = (isa_scope){
        .spelling = spelling, .filling = filling, .facts = answer_given, .context = &it};
    apply_rules(memory, spelling, &signature);

    const uint32_t existing = existing_operands(&it.scope, rows);
    const uint32_t optional = existing & optional_operands(rows);
    const size_t variant_count = (size_t)1 << __builtin_popcount(optional);
    isa_signature *all =
        ARENA_ARRAY(memory, isa_signature, spelling->signature_count + variant_count);
    uint32_t kept = 0;

    if (spelling->signature_count > 0)
        memcpy(all, spelling->signatures, spelling->signature_count * sizeof *all);
    for (size_t i = 0; i < variant_count; i++) {
        it.present = (existing & ~optional) | kept;
        signature.operands = resolve_operands(&it, rows, it.present, &signature.operand_count);
        all[spelling->signature_count++] = signature;
        kept = (kept - optional) & optional; /* the next subset of `optional` */
    }
    spelling->signatures = all;
}
