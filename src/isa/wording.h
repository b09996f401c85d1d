/* Forms, rules and lists of modifiers in words, for diagnostics. */
#ifndef PTX_ISA_WORDING_H
#define PTX_ISA_WORDING_H

#include "isa/match.h"
#include "support/buffer.h"

/* Modifiers without repeats, in the order they were added. */
typedef struct {
    uint16_t items[ISA_MOD_COUNT];
    size_t count;
} isa_modifier_list;

void isa_list_add(isa_modifier_list *list, isa_modifier modifier);
void isa_list_add_members(isa_modifier_list *list, isa_run members);

/* "'.a', '.b' or '.c'", with `last` between the last two. A long list is cut short. */
void isa_say_list(buffer *text, const isa_modifier_list *list, const char *last);

/* What goes before item `index` of `count`: nothing, ", " or `last`. */
const char *isa_separator(size_t index, size_t count, const char *last);

/* Whether a form's syntax shows all the slot's members, and not its name or just the first few. */
bool isa_slot_is_spelled_out(const isa_slot_row *slot);

/* "add{.rnd}{.ftz}.f32 d, a, b" */
const char *isa_form_syntax(arena *memory, const isa_name_row *name, const isa_form_row *form);

/* "add.rn.f32 d, a, b" */
const char *isa_signature_syntax(arena *memory, const isa_spelling *spelling,
                                 const isa_signature *signature);

/* The feature that a `needs` guards, as the subject of a sentence. */
const char *isa_rule_feature(arena *memory, isa_scope scope, const isa_form_row *form,
                             const isa_rule_row *rule);

/* The message for a broken `requires` or `forbids`. */
const char *isa_rule_complaint(arena *memory, isa_scope scope, const isa_form_row *form,
                               const isa_rule_row *rule);

#endif
