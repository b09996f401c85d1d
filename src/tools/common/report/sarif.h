/* A SARIF 2.1.0 log of one run, written as it grows, within the limits of GitHub's code scanning.
 * Errors come first: where there is no room for every result, the others are left out, and a
 * notification says how many. */
#ifndef TOOLS_SARIF_H
#define TOOLS_SARIF_H

#include "tools/common/report/review.h"

typedef struct sarif_log sarif_log;

typedef struct sarif_rule {
    const char *id;
    const char *summary; /* one line */
    const char *help;    /* its first line is also the rule's description */
    const char *tag;     /* or NULL */
} sarif_rule;

/* The rules are those that results may name. */
sarif_log *sarif_open(FILE *out, const sarif_rule *rules, size_t rule_count);

/* The comment needs a rule and a path. */
void sarif_add_result(sarif_log *log, const review_comment *comment);

/* Says something about the run itself. An error marks it as failed. `path` may be NULL. */
void sarif_notify(sarif_log *log, ptx_severity severity, const char *path, const char *text);

/* Ends the document and frees the log. EXIT_TROUBLE marks the run as failed. */
void sarif_close(sarif_log *log, exit_status status);

#endif
