/* The values of a form's expressions, for one spelling. */
#ifndef PTX_ISA_EVALUATE_H
#define PTX_ISA_EVALUATE_H

#include "isa/spelling.h"

/* Answers an ISA_EXPR_GIVEN or the like about the operand of that name; false if it cannot. */
typedef bool isa_fact_source(const void *context, isa_operator fact, const char *operand,
                             int64_t *value);

/* What the names in an expression stand for. */
typedef struct {
    const isa_spelling *spelling;
    const isa_filling *filling;
    isa_fact_source *facts; /* NULL if nothing is known of the operands */
    const void *context;    /* for `facts` */
    bool lacked_fact;       /* set when an expression asks what `facts` cannot answer */
} isa_scope;

int64_t isa_evaluate(isa_scope *scope, isa_expr expression);

/* Whether the rule's condition holds, and whether a `requires` or `forbids` is then violated. Both
 * are false when a fact is lacking. */
bool isa_rule_applies(isa_scope scope, const isa_rule_row *rule);
bool isa_rule_is_broken(isa_scope scope, const isa_rule_row *rule);

/* The name of the first operand that the rule asks about, or NULL. */
const char *isa_rule_operand(const isa_rule_row *rule);

#endif
