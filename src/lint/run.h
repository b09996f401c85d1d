/* One run of the rules over a module. Rules see only lint/lint.h. */
#ifndef PTX_LINT_RUN_H
#define PTX_LINT_RUN_H

#include "analysis/function.h"
#include "lint/suppression.h"

typedef struct lint_run {
    arena *memory;
    ptx_diagnostics *list;
    lint_mask enabled, denied;
    lint_suppressions suppressions;
    lint_mask *concerned; /* by the atom of a spelling, the rules that it concerns; 0 until asked */
    void *states[LINT_RULE_COUNT];
    flow_module flow;

    size_t rule;            /* the index of the running one */
    ptx_diagnostic *latest; /* which notes join; NULL if it was suppressed */
} lint_run;

/* Completes the latest finding, whose notes on the source come last. */
void lint_end_report(lint_context *lint);

#endif
