/* Fitting a spelling's modifiers to the slots of one form. */
#ifndef PTX_ISA_MATCH_H
#define PTX_ISA_MATCH_H

#include "isa/evaluate.h"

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

#endif
