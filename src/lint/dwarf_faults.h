/* The rules about DWARF share one run of its checker. */
#ifndef PTX_LINT_DWARF_FAULTS_H
#define PTX_LINT_DWARF_FAULTS_H

#include "dwarf/read/input.h"
#include "lint/lint.h"

/* Reports the faults of one kind as findings of the running rule. A length that is written as a
 * difference of labels counts as a FAULT_VALUE. */
void lint_report_dwarf(lint_context *lint, fault_kind kind);

#endif
