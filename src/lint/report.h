/* The state of one run of the rules over a module. Rules see only lint/lint.h. */
#ifndef PTX_LINT_REPORT_H
#define PTX_LINT_REPORT_H

#include "lint/lint.h"
#include "lint/suppression.h"
#include "support/buffer.h"

/* The uses that lack one wait, fence or barrier. */
typedef struct lint_series {
    ptx_diagnostic *first; /* NULL until one is reported */
    ptx_diagnostic *last;  /* of `first` and its stand-ins; NULL if it has no source line */
} lint_series;

typedef struct lint_run {
    arena *memory;
    ptx_diagnostics *list;
    const lint_rule *const *rules; /* by index */
    lint_mask enabled, denied;
    lint_suppressions suppressions;
    map said;     /* the keys are hashes of a rule, a node and perhaps calls */
    map mistakes; /* from a hash of a rule and a lint_mistake to 1 + an index in `list` */
    map joined;   /* from a hash of a rule, a function and an instruction to 1 + an index below */
    VECTOR(lint_series) series;
    buffer message;
    void *states[LINT_RULE_COUNT];
    struct dwarf_data *dwarf; /* checked when a rule first asks */

    size_t rule;            /* the index of the running one */
    ptx_diagnostic *latest; /* which notes join; NULL if it was suppressed */
    uint32_t frame;         /* of its instruction, in the flow_function */
} lint_run;

/* Completes the latest finding, whose notes on the source come last. */
void lint_end_report(lint_context *lint);

/* Completes the findings of the module. */
void lint_count_places(const lint_run *run);

#endif
