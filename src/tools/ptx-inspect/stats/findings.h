/* Reporting the limits that a build does not pass. */
#ifndef PTX_INSPECT_STATS_FINDINGS_H
#define PTX_INSPECT_STATS_FINDINGS_H

#include "tools/ptx-inspect/stats/gate.h"

/* As annotations or as SARIF on standard output, or else as messages on standard error. `status` is
 * how the rest of the run went. */
void write_findings(const list *findings, output_format format, exit_status status);

/* The fields `exceeded` and `unchecked` of a JSON report. */
void write_findings_json(const list *findings);

#endif
