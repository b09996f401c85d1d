/* --list-rules and --explain. */
#ifndef PTX_LINT_EXPLAIN_H
#define PTX_LINT_EXPLAIN_H

#include "tools/common/report/sarif.h"

/* A line for each rule, with its level in `rules`. */
void list_rules(FILE *out, const ptx_rule_set *rules);

/* Describes the rules that `topic` selects, in Markdown that reads as plain text, or else the
 * instruction that it names. */
exit_status explain(FILE *out, const char *topic);

/* For SARIF: the checker, then each rule. To free(). */
sarif_rule *describe_rules(size_t *count);

#endif
