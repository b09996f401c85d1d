/* The instructions that do more than compute and branch. They are few, and they are all that most
 * analyses and rules look at. */
#ifndef PTX_ANALYSIS_ACTIONS_H
#define PTX_ANALYSIS_ACTIONS_H

#include "analysis/function.h"

/* From each block to its actions, in source order. */
const digraph *flow_actions_of(flow_function *flow);

/* `action` points to each one of the function, in source order. */
#define FOR_EACH_ACTION(action, flow)                                                              \
    for (const uint32_t *(action) = flow_actions_of(flow)->targets,                                \
                        *const action##_end =                                                      \
                            graph_targets(&(flow)->actions, (flow)->actions.count);                \
         (action) < action##_end; (action)++)

#endif
