/* The clauses of a form that the spelling alone cannot settle: gates, and rules about operands. */
#ifndef PTX_CHECK_INSTRUCTION_RULES_H
#define PTX_CHECK_INSTRUCTION_RULES_H

#include "check/instruction/site.h"

/* Reports the most demanding of the closed gates among `rules`, and then returns false. */
bool instruction_check_gates(const instruction_check *instruction, const isa_rule_list *rules);

/* The first `requires` or `forbids` that the operands break, or NULL. */
const isa_rule_row *instruction_broken_rule(const instruction_check *instruction);

/* Reports that rule, or else a gate that the operands bring into force, and then returns false. */
bool instruction_check_rules(const instruction_check *instruction);

#endif
