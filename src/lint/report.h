/* The state of one run of the rules over a module. Rules see only lint/lint.h. */
#ifndef PTX_LINT_REPORT_H
#define PTX_LINT_REPORT_H

#include "lint/lint.h"
#include "lint/suppression.h"
#include "support/buffer.h"

typedef struct lint_run {
    arena *memory;
    ptx_diagnostics *list;
    const lint_rule *const *rules; /* by index */
    lint_mask enabled, denied;
    lint_suppressions suppressions;
    map said;     /* the keys are hashes of a rule, a node and perhaps calls */
    map mistakes; /* from a hash of a rule and a lint_mistake to 1 + an index in `list` */
    buffer message;
    void *states[LINT_RULE_COUNT];
    struct dwarf_data *dwarf; /* checked when a rule first asks */

    size_t rule;            /* the index of the running one */
    ptx_diagnostic *latest; /* which notes join; NULL if it was suppressed */
    uint32_t frame;         /* of its instruction, in the flow_function */
} lint_run;

/* Completes the latest finding, whose notes on the source come last. */
void lint_end_report(lint_context *lint);

#endif
