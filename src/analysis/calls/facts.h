/* What a walk through a function knows of a value, and what arithmetic makes of that. */
#ifndef PTX_ANALYSIS_CALLS_FACTS_H
#define PTX_ANALYSIS_CALLS_FACTS_H

#include "ir/function.h"

typedef enum fact_kind {
    FACT_NONE,
    FACT_CONSTANT,
    FACT_NEGATION,  /* of another predicate */
    FACT_CHOICE,    /* a pointer to what the cell `variable` has held since the time `offset` */
    FACT_OFF_STACK, /* any other address; `offset` into the symbol `variable`, unless that is 0 */

    /* Addresses in the stack */
    FACT_INSIDE, /* somewhere in `variable` */
    FACT_PLACE,  /* `offset` bytes into the object that holds `variable` */
    FACT_DEPOT   /* the start of LLVM's depot, whose first variable is `variable` */
} fact_kind;

typedef struct flow_fact {
    union {
        uint64_t bits;
        uint32_t opposite; /* a cell that never changes */
        struct {
            uint32_t variable, offset;
        };
    };
    uint32_t holder; /* a cell that never changes and has the same value; 0 if there is none */
    uint8_t kind;    /* fact_kind */
    uint8_t space;   /* of an address; ISA_SPACE_GENERIC if it is not known */
    bool is_generic;
    uint8_t alignment; /* of an object in the stack, up to 128 */
} flow_fact;

static inline flow_fact fact_constant(uint64_t bits)
{
    return (flow_fact){.kind = FACT_CONSTANT, .bits = bits};
}

static inline bool fact_is_on_stack(const flow_fact *fact)
{
    return fact->kind >= FACT_INSIDE;
}

static inline bool fact_is_address(const flow_fact *fact)
{
    return fact->kind >= FACT_OFF_STACK;
}

/* Whether the form converts an address, and is not shown to be given one of the right kind. */
bool fact_may_misconvert(const ir_form *form, const flow_fact *address);

/* The result of an arithmetic instruction, which has no holder. Returns whether it accounts for all
 * that its sources say of the stack; if not, an address has got away. FACT_DEPOT stays when a
 * constant is added: only the stack can tell which variable that reaches. */
bool fact_of_result(const ir_form *form, const flow_fact sources[IR_MAX_SOURCES], flow_fact *out);

#endif
