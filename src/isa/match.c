#include "isa/match.h"

/* An ordered modifier must go after every slot that holds one of its kind. */
static size_t first_open_slot(const isa_match *match, isa_modifier modifier)
{
    unsigned order = isa_modifiers[modifier].order;
    size_t slot = order ? match->form->slots.count : 0;

    while (slot > 0 && isa_modifiers[match->filling.in[slot - 1]].order != order)
        slot--;
    return slot;
}

static bool is_harmless_repeat(const isa_spelling *spelling, size_t index)
{
    isa_modifier modifier = spelling->modifiers[index];

    if (isa_modifiers[modifier].flags & ISA_MODIFIER_REPEATABLE)
        for (size_t i = spelling->name_modifier_count; i < index; i++)
            if (spelling->modifiers[i] == modifier)
                return true;
    return false;
}

static bool place(isa_match *match, isa_modifier modifier)
{
    const isa_slot_row *slots = &isa_slots[match->form->slots.first];

    for (size_t i = first_open_slot(match, modifier); i < match->form->slots.count; i++) {
        if (!match->filling.in[i] && isa_members_include(slots[i].members, modifier)) {
            match->filling.in[i] = (uint16_t)modifier;
            return true;
        }
    }
    return false;
}

static const isa_rule_row *first_broken_rule(const isa_spelling *spelling, const isa_match *match)
{
    const isa_scope scope = {.spelling = spelling, .filling = &match->filling};
    const isa_rule_row *rules = &isa_rules[match->form->rules.first];

    for (size_t i = 0; i < match->form->rules.count; i++)
        if (!rules[i].per_use && isa_rule_is_broken(scope, &rules[i]))
            return &rules[i];
    return NULL;
}

isa_match isa_match_form(const isa_spelling *spelling, const isa_form_row *form)
{
    isa_match match = {.form = form};

    for (size_t i = spelling->name_modifier_count; i < spelling->modifier_count; i++)
        if (!place(&match, spelling->modifiers[i]) && !is_harmless_repeat(spelling, i))
            match.unplaced |= UINT32_C(1) << i;
    for (size_t i = 0; i < form->slots.count; i++)
        if (!match.filling.in[i] && !isa_slots[form->slots.first + i].optional)
            match.unfilled |= UINT32_C(1) << i;
    if (!match.unplaced && !match.unfilled)
        match.broken = first_broken_rule(spelling, &match);
    return match;
}
