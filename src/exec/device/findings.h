/* The findings that a device keeps. */
#ifndef PTX_EXEC_DEVICE_FINDINGS_H
#define PTX_EXEC_DEVICE_FINDINGS_H

#include <ptx/run_findings.h>

#include "support/map.h"
#include "support/vector.h"

typedef struct exec_findings {
    arena *memory; /* a root; NULL while there are none */
    VECTOR(ptx_run_finding *) list;
    VECTOR(ptx_run_finding *) with_notes; /* each finding and each note */
    map identities;                       /* of those that are reported only once */
} exec_findings;

/* Adds a copy of the finding and of all that it points to. NULL without memory. */
const ptx_run_finding *exec_keep_finding(exec_findings *findings, const ptx_run_finding *finding);

/* Whether this is the first call with that identity since the findings were cleared. True also
 * without memory. */
bool exec_is_new_finding(exec_findings *findings, uint64_t identity);

void exec_forget_module(exec_findings *findings, const ptx_run_module *module);

void exec_clear_findings(exec_findings *findings);

#endif
