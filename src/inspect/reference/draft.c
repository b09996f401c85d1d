#include "inspect/reference/draft.h"

draft draft_of(const isa_spelling *spelling, const isa_form_row *form)
{
    return (draft){.spelling = *spelling, .match = isa_match_form(spelling, form)};
}

/* The draft with the modifier in that empty slot, wherever it will be written. */
static draft draft_assuming(const draft *it, size_t slot, isa_modifier modifier)
{
    draft longer = *it;

    if (longer.spelling.modifier_count < ISA_MAX_MODIFIERS)
        longer.spelling.modifiers[longer.spelling.modifier_count++] = (uint16_t)modifier;
    longer.match.filling.in[slot] = (uint16_t)modifier;
    longer.match.unfilled &= ~(UINT32_C(1) << slot);
    longer.assumed |= UINT32_C(1) << slot;
    return longer;
}

static isa_scope scope_of(const draft *it)
{
    return (isa_scope){.spelling = &it->spelling, .filling = &it->match.filling};
}

int64_t draft_value(const draft *it, isa_expr expression)
{
    isa_scope scope = scope_of(it);

    return isa_evaluate(&scope, expression);
}

/* Types and state spaces keep the order of their slots, so one of them closes the earlier slots. */
static bool slot_takes(const draft *it, size_t slot, isa_modifier modifier)
{
    const uint16_t *filled = it->match.filling.in;
    const unsigned order = isa_modifiers[modifier].order;

    if (it->is_final || filled[slot] ||
        !isa_members_include(draft_slot(it, slot)->members, modifier))
        return false;
    for (size_t later = slot + 1; order && later < it->match.form->slots.count; later++)
        if (isa_modifiers[filled[later]].order == order && !(it->assumed >> later & 1))
            return false;
    return true;
}

static bool slot_is_open(const draft *it, size_t slot)
{
    const isa_run members = draft_slot(it, slot)->members;

    for (size_t i = 0; i < members.count; i++)
        if (slot_takes(it, slot, isa_members[members.first + i]))
            return true;
    return false;
}

bool draft_has_room_for(const draft *it, isa_modifier modifier)
{
    for (size_t slot = 0; slot < it->match.form->slots.count; slot++)
        if (slot_takes(it, slot, modifier))
            return true;
    return false;
}

static bool may_gain_member(const draft *it, const isa_expr_row *row)
{
    for (size_t i = 0; i < row->b; i++) {
        const isa_modifier member = isa_members[(size_t)row->a + i];

        if (row->op == ISA_EXPR_HAS ? draft_has_room_for(it, member)
                                    : slot_takes(it, row->c, member))
            return true;
    }
    return false;
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static bool settles_as(const draft *it, isa_expr expression, bool truth)
{
    return draft_settles(it, expression) && (draft_value(it, expression) != 0) == truth;
}

bool draft_settles(const draft *it, isa_expr expression)
{
    const isa_expr_row *row = &isa_exprs[expression];
    const isa_expr first = (isa_expr)row->a;

    switch (row->op) {
    case ISA_EXPR_NUMBER:
        return true;
    case ISA_EXPR_HAS:
    case ISA_EXPR_SLOT_IN:
        return draft_value(it, expression) || !may_gain_member(it, row);
    case ISA_EXPR_SLOT_FILLED:
    case ISA_EXPR_SLOT_NUMBER:
    case ISA_EXPR_SLOT_TYPE:
    case ISA_EXPR_SLOT_SPACE:
        return !slot_is_open(it, first);
    case ISA_EXPR_SLOTS_SAME:
        return !slot_is_open(it, first) && !slot_is_open(it, row->b);
    case ISA_EXPR_BITS:
    case ISA_EXPR_WIDE:
    case ISA_EXPR_NOT:
        return draft_settles(it, first);
    case ISA_EXPR_CHOOSE:
        return draft_settles(it, first) &&
               draft_settles(it, draft_value(it, first) ? row->b : row->c);
    case ISA_EXPR_AND:
    case ISA_EXPR_OR:
        if (settles_as(it, first, row->op == ISA_EXPR_OR) ||
            settles_as(it, row->b, row->op == ISA_EXPR_OR))
            return true;
        break;
    default:
        break;
    }
    return row->op > ISA_EXPR_INDEPENDENT && draft_settles(it, first) && draft_settles(it, row->b);
}
/* NOLINTEND(misc-no-recursion) */

bool draft_is_viable(const draft *it)
{
    const isa_form_row *form = it->match.form;

    if (it->match.unplaced)
        return false;
    for (size_t slot = 0; slot < form->slots.count; slot++)
        if ((it->match.unfilled >> slot & 1) && !slot_is_open(it, slot))
            return false;
    for (size_t i = 0; i < form->rules.count; i++) {
        const isa_rule_row *rule = &isa_rules[form->rules.first + i];

        if (isa_rule_is_broken(scope_of(it), rule) && draft_settles(it, rule->when) &&
            draft_settles(it, (isa_expr)rule->what))
            return false;
    }
    return true;
}

isa_modifier_list draft_choices(const draft *it, size_t slot)
{
    const isa_run members = draft_slot(it, slot)->members;
    isa_modifier_list choices = {.count = 0};

    isa_list_add(&choices, it->match.filling.in[slot]);
    for (size_t i = 0; i < members.count; i++) {
        const isa_modifier member = isa_members[members.first + i];

        if (!slot_takes(it, slot, member))
            continue;

        const draft longer = draft_assuming(it, slot, member);

        if (draft_is_viable(&longer))
            isa_list_add(&choices, member);
    }
    return choices;
}

draft draft_assuming_the_inevitable(const draft *it)
{
    draft known = *it;

    for (uint32_t before = 0; before != known.match.unfilled;) {
        before = known.match.unfilled;
        for (uint32_t left = before; left; left &= left - 1) {
            const size_t slot = (size_t)__builtin_ctz(left);
            const isa_modifier_list choices = draft_choices(&known, slot);

            if (choices.count == 1)
                known = draft_assuming(&known, slot, choices.items[0]);
        }
    }
    return known;
}

void draft_add_followers(const draft *it, isa_modifier_list *followers)
{
    isa_spelling longer = it->spelling;

    if (longer.modifier_count++ == ISA_MAX_MODIFIERS)
        return;
    for (size_t slot = 0; slot < it->match.form->slots.count; slot++) {
        const isa_run members = draft_slot(it, slot)->members;

        for (size_t i = 0; i < members.count; i++) {
            const isa_modifier member = isa_members[members.first + i];

            if (!slot_takes(it, slot, member))
                continue;
            longer.modifiers[it->spelling.modifier_count] = (uint16_t)member;

            const draft next = draft_of(&longer, it->match.form);

            if (draft_is_viable(&next))
                isa_list_add(followers, member);
        }
    }
}
