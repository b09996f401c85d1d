#include "isa/evaluate.h"

static isa_run members_of(const isa_expr_row *row)
{
    return (isa_run){(uint16_t)row->a, row->b};
}

static bool has_member(const isa_spelling *spelling, isa_run members)
{
    for (size_t i = 0; i < spelling->modifier_count; i++)
        if (isa_members_include(members, spelling->modifiers[i]))
            return true;
    return false;
}

static int64_t ask(isa_scope *scope, const isa_expr_row *row)
{
    int64_t value = 0;

    if (!scope->facts || !scope->facts(scope->context, row->op, isa_strings[row->a], &value))
        scope->lacked_fact = true;
    return value;
}

/* Operands' values can be anything, so arithmetic wraps and division is guarded. */
static int64_t calculate(isa_operator op, int64_t left, int64_t right)
{
    switch (op) {
    case ISA_EXPR_ADD:
        return (int64_t)((uint64_t)left + (uint64_t)right);
    case ISA_EXPR_SUBTRACT:
        return (int64_t)((uint64_t)left - (uint64_t)right);
    case ISA_EXPR_MULTIPLY:
        return (int64_t)((uint64_t)left * (uint64_t)right);
    case ISA_EXPR_DIVIDE:
        return right > 0 ? left / right : 0;
    case ISA_EXPR_REMAINDER:
        return right > 0 ? left % right : 0;
    case ISA_EXPR_EQUAL:
        return left == right;
    case ISA_EXPR_UNEQUAL:
        return left != right;
    case ISA_EXPR_LESS:
        return left < right;
    case ISA_EXPR_AT_MOST:
        return left <= right;
    case ISA_EXPR_GREATER:
        return left > right;
    default:
        return left >= right;
    }
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static int64_t evaluate_operator(isa_scope *scope, const isa_expr_row *row)
{
    int64_t first = isa_evaluate(scope, (isa_expr)row->a);

    switch (row->op) {
    case ISA_EXPR_BITS:
        return isa_type_bits((isa_type)first);
    case ISA_EXPR_WIDE:
        return isa_type_with(isa_type_kind_of((isa_type)first), 2 * isa_type_bits((isa_type)first));
    case ISA_EXPR_NOT:
        return !first;
    case ISA_EXPR_AND:
        return first && isa_evaluate(scope, row->b);
    case ISA_EXPR_OR:
        return first || isa_evaluate(scope, row->b);
    case ISA_EXPR_CHOOSE:
        return isa_evaluate(scope, first ? row->b : row->c);
    default:
        return calculate(row->op, first, isa_evaluate(scope, row->b));
    }
}

int64_t isa_evaluate(isa_scope *scope, isa_expr expression)
{
    const isa_expr_row *row = &isa_exprs[expression];
    const uint16_t *slots = scope->filling->in;

    switch (row->op) {
    case ISA_EXPR_NUMBER:
        return row->a;
    case ISA_EXPR_HAS:
        return has_member(scope->spelling, members_of(row));
    case ISA_EXPR_SLOT_IN:
        return isa_members_include(members_of(row), slots[row->c]);
    case ISA_EXPR_SLOT_FILLED:
        return slots[row->a] != ISA_MOD_NONE;
    case ISA_EXPR_SLOT_NUMBER:
        return isa_modifiers[slots[row->a]].numbers[row->b];
    case ISA_EXPR_SLOT_TYPE:
        return isa_modifiers[slots[row->a]].type;
    case ISA_EXPR_SLOT_SPACE:
        return isa_modifiers[slots[row->a]].space;
    case ISA_EXPR_SLOTS_SAME:
        return slots[row->a] == slots[row->b];
    default:
        return row->op <= ISA_EXPR_INDEPENDENT ? ask(scope, row) : evaluate_operator(scope, row);
    }
}
/* NOLINTEND(misc-no-recursion) */

bool isa_rule_applies(isa_scope scope, const isa_rule_row *rule)
{
    return isa_evaluate(&scope, rule->when) && !scope.lacked_fact;
}

bool isa_rule_is_broken(isa_scope scope, const isa_rule_row *rule)
{
    if (rule->kind != ISA_RULE_REQUIRES && rule->kind != ISA_RULE_FORBIDS)
        return false;
    if (!isa_rule_applies(scope, rule))
        return false;

    bool holds = isa_evaluate(&scope, (isa_expr)rule->what) != 0;

    return holds == (rule->kind == ISA_RULE_FORBIDS) && !scope.lacked_fact;
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static const char *first_operand_in(isa_expr expression)
{
    const isa_expr_row *row = &isa_exprs[expression];

    if (row->op < ISA_EXPR_BITS)
        return row->op >= ISA_EXPR_GIVEN && row->op < ISA_EXPR_INDEPENDENT ? isa_strings[row->a]
                                                                           : NULL;

    const char *name = first_operand_in((isa_expr)row->a);

    return name ? name : first_operand_in(row->b);
}
/* NOLINTEND(misc-no-recursion) */

const char *isa_rule_operand(const isa_rule_row *rule)
{
    const char *name = rule->kind == ISA_RULE_NEEDS ? NULL : first_operand_in((isa_expr)rule->what);

    return name ? name : first_operand_in(rule->when);
}
