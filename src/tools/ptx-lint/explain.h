/* --list-rules and --explain. */
#ifndef PTX_LINT_EXPLAIN_H
#define PTX_LINT_EXPLAIN_H

#include "tools/common/report/sarif.h"

/* A line for each rule, with its level in `rules`. */
void list_rules(FILE *out, const ptx_rule_set *rules);

/* Describes the selected rules in Markdown that reads as plain text. */
void explain_rules(FILE *out, const char *selector);

/* For SARIF: the checker, then each rule. To free(). */
sarif_rule *describe_rules(size_t *count);

#endif
