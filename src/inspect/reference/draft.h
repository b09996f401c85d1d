/* What can already be said of a spelling to which modifiers may still be added. */
#ifndef PTX_INSPECT_REFERENCE_DRAFT_H
#define PTX_INSPECT_REFERENCE_DRAFT_H

#include "isa/wording.h"

/* A spelling so far, fitted to one form of its name. */
typedef struct {
    isa_spelling spelling;
    isa_match match;
    uint32_t assumed; /* a bit for each slot that draft_assuming() has filled */
    bool is_final;    /* no modifier will be added */
} draft;

draft draft_of(const isa_spelling *spelling, const isa_form_row *form);

/* The draft with every required slot filled for which there is just one choice. */
draft draft_assuming_the_inevitable(const draft *it);

/* What the slot holds, or else the members with which the draft stays viable. */
isa_modifier_list draft_choices(const draft *it, size_t slot);

static inline const isa_slot_row *draft_slot(const draft *it, size_t index)
{
    return &isa_slots[it->match.form->slots.first + index];
}

/* The expression's value if nothing is added. */
int64_t draft_value(const draft *it, isa_expr expression);

/* Whether the value stays the same, whatever modifiers and operands follow. */
bool draft_settles(const draft *it, isa_expr expression);

/* Whether an empty slot could still take the modifier. */
bool draft_has_room_for(const draft *it, isa_modifier modifier);

/* False if no further modifiers can make the spelling one of this form. */
bool draft_is_viable(const draft *it);

/* Adds the modifiers after which the draft is still viable. */
void draft_add_followers(const draft *it, isa_modifier_list *followers);

#endif
