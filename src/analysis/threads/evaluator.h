/* Evaluates a definition in all the threads of a block at once. */
#ifndef PTX_ANALYSIS_EVALUATOR_H
#define PTX_ANALYSIS_EVALUATOR_H

#include "analysis/function.h"
#include "analysis/threads/spread.h"

typedef struct flow_evaluator flow_evaluator;

flow_evaluator *flow_evaluator_new(flow_function *flow);

/* Sets `*threads` to the size of the block: that of the kernel's directives, or else the largest.
 * The result's parts last until the next call. */
spread flow_evaluate(flow_evaluator *run, uint32_t definition, uint32_t *threads);

#endif
