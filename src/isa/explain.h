/* Why a spelling fits no form. */
#ifndef PTX_ISA_EXPLAIN_H
#define PTX_ISA_EXPLAIN_H

#include "isa/spelling.h"

typedef struct {
    const char *message;
    const char *closest_form; /* its syntax, or NULL when showing it would not help */
    const char *suggestion;   /* what the message offers for the part at fault, or NULL */
    size_t offset, length;    /* the part of the spelling that is at fault */
} isa_explanation;

/* For a spelling without signatures. */
isa_explanation isa_explain(arena *memory, const isa_spelling *spelling);

/* For a valid spelling: the matrix shape with which its operands would have these numbers of
 * elements, where 0 stands for no vector. NULL if there is none. */
const char *isa_shape_with_lengths(arena *memory, const isa_spelling *spelling,
                                   const uint32_t *lengths, size_t count);

#endif
