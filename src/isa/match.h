/* Fitting a spelling's modifiers to one form, and evaluating the form's expressions. */
#ifndef PTX_ISA_MATCH_H
#define PTX_ISA_MATCH_H

#include "isa/spelling.h"

/* Answers an ISA_EXPR_GIVEN or the like about the operand of that name; false if it cannot. */
typedef bool isa_fact_source(const void *context, isa_operator fact, const char *operand,
                             int64_t *value);

typedef struct {
    const isa_spelling *spelling;
    const isa_filling *filling;
    isa_fact_source *facts; /* only for rules that are per use */
    const void *context;
    bool lacked_fact;
} isa_scope;

int64_t isa_evaluate(isa_scope *scope, isa_expr expression);

/* Whether the rule's condition holds, and whether a `requires` or `forbids` is then violated. Both
 * are false when a fact is lacking. */
bool isa_rule_applies(isa_scope scope, const isa_rule_row *rule);
bool isa_rule_is_broken(isa_scope scope, const isa_rule_row *rule);

/* The name of the first operand that the rule asks about, or NULL. */
const char *isa_rule_operand(const isa_rule_row *rule);

typedef struct {
    const isa_form_row *form;
    isa_filling filling;
    uint32_t unplaced;          /* a bit for each of the spelling's modifiers that found no slot */
    uint32_t unfilled;          /* a bit for each required slot that is empty */
    const isa_rule_row *broken; /* looked for only when both are 0 */
} isa_match;

isa_match isa_match_form(const isa_spelling *spelling, const isa_form_row *form);

static inline bool isa_match_is_perfect(const isa_match *match)
{
    return !match->unplaced && !match->unfilled && !match->broken;
}

bool isa_members_include(isa_run members, isa_modifier modifier);

/* Adds the signatures of a perfect match to the spelling. */
void isa_add_signatures(arena *memory, isa_spelling *spelling, const isa_match *match);

#endif
