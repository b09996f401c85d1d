/* Makes a function of the steps of a trace that have an effect, or that lead to one. */
#ifndef PTX_ANALYSIS_CALLS_RESIDUE_H
#define PTX_ANALYSIS_CALLS_RESIDUE_H

#include "analysis/calls/callees.h"
#include "analysis/calls/trace.h"

typedef struct flow_residue {
    ir_function *code; /* without blocks */
    const flow_frame *frames;
    const uint32_t *frame_of; /* by instruction */
} flow_residue;

/* It lives in `memory`. The trace is of no further use. */
flow_residue flow_residue_of(arena *memory, flow_callees *callees, flow_trace *trace);

#endif
