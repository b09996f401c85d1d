/* --list-rules and --explain. */
#ifndef PTX_LINT_EXPLAIN_H
#define PTX_LINT_EXPLAIN_H

#include "tools/common/cli.h"

/* A line for each rule, with its level in `rules`. */
void list_rules(FILE *out, const ptx_rule_set *rules);

/* Describes the selected rules in Markdown that reads as plain text. */
void explain_rules(FILE *out, const char *selector);

#endif
