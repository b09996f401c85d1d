/* Reporting the limits that a build does not pass. */
#ifndef TOOLS_COUNTS_FINDINGS_H
#define TOOLS_COUNTS_FINDINGS_H

#include "tools/common/counts/gate.h"

/* As annotations or as SARIF on `out`, or else as messages on standard error. `status` is
 * how the rest of the run went. */
void write_findings(FILE *out, const list *findings, output_format format, exit_status status);

/* The fields `exceeded` and `unchecked` of a JSON report. */
void write_findings_json(FILE *out, const list *findings);

#endif
