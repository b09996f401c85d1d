/* --explain for an instruction. */
#ifndef PTX_LINT_EXPLAIN_ISA_H
#define PTX_LINT_EXPLAIN_ISA_H

#include "tools/common/cli.h"

/* Shows the forms that start with `spelling`. If there are none, it reports what is wrong with the
 * spelling, or `why_no_rule` if that looks like the name of a rule. */
exit_status explain_instruction(FILE *out, const char *spelling, const char *why_no_rule);

#endif
