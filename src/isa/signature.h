/* Working out what a form says of one spelling: its properties, and its lists of operands. */
#ifndef PTX_ISA_SIGNATURE_H
#define PTX_ISA_SIGNATURE_H

#include "isa/match.h"

/* Gives the spelling the effects, properties and signatures of a perfect match. */
void isa_add_signatures(arena *memory, isa_spelling *spelling, const isa_match *match);

#endif
