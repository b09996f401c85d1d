/* Control dependence: a block depends on a branch that decides whether it runs. */
#ifndef PTX_ANALYSIS_CONTROL_H
#define PTX_ANALYSIS_CONTROL_H

#include "analysis/function.h"

typedef struct flow_control {
    flow_dominators post_dominators;
    digraph controllers; /* from a block to those whose branches it directly depends on */
} flow_control;

/* Looks only at the blocks that are `kept`, which must include all that lead to a kept one. So a
 * branch to any other decides nothing. An endless loop is taken to end with each turn. False if
 * there are more dependences than flow_frontier_limit(). */
bool flow_control_among(flow_function *flow, arena *memory, const bool *kept, flow_control *out);

#endif
