/* Putting a finding into words, while its module is loaded. */
#ifndef PTX_RUN_REMARKS_H
#define PTX_RUN_REMARKS_H

#include <ptx/run_findings.h>
#include <stdio.h>

/* Writes its message, its thread, its stack and its notes, as MESSAGE_FINDING has them. */
void write_remarks(FILE *out, const ptx_run_finding *found);

#endif
