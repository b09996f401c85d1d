/* Evaluates a definition in all the threads of a block at once. */
#ifndef PTX_ANALYSIS_EVALUATOR_H
#define PTX_ANALYSIS_EVALUATOR_H

#include "analysis/threads/shape.h"
#include "analysis/threads/spread.h"

typedef struct flow_evaluator flow_evaluator;

flow_evaluator *flow_evaluator_new(flow_function *flow);

/* %ntid is taken to be the size of that block. The result's parts last until the next call. */
spread flow_evaluate(flow_evaluator *run, uint32_t definition, const flow_shape *shape);

/* Likewise what an instruction reads from an operand. */
spread flow_evaluate_operand(flow_evaluator *run, uint32_t instruction, const ir_operand *operand,
                             const flow_shape *shape);

#endif
