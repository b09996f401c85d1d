/* What a spelling means, as short phrases that can be compared and printed. */
#ifndef ISA_FACTS_H
#define ISA_FACTS_H

#include "isa/spelling.h"

typedef struct fact {
    const char *subject; /* an operand, an effect or a property */
    const char *text;    /* which names the subject */
    bool is_operand;
} fact;

typedef VECTOR(fact) fact_list;

/* An operand has several facts if its signatures differ about it. */
fact_list facts_of(arena *memory, const isa_spelling *spelling);

bool has_fact(const fact_list *facts, const char *text);

#endif
