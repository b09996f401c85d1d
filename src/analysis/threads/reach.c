#include "analysis/threads/reach.h"

flow_trial *flow_widest_trial(flow_function *flow)
{
    const flow_shape shape = flow_largest_shape(flow, flow_sources_used(flow));

    return flow_trial_of(flow, &shape, FLOW_ANY_TURN);
}

flow_threads flow_reach_of(flow_function *flow, uint32_t instruction)
{
    return flow_trial_reach(flow_widest_trial(flow), instruction).threads;
}

flow_trial *flow_witness_trial(flow_function *flow)
{
    const flow_shape shape = flow_witness_shape(flow);

    return flow_trial_of(flow, &shape, FLOW_FIRST_TURN);
}

flow_thread_set flow_witnesses(flow_function *flow, const flow_threads *threads,
                               uint32_t least_threads)
{
    const uint32_t first = thread_set_first(&threads->may);
    flow_shape shape;

    if (flow_declared_shape(flow, &shape))
        return threads->sure;
    /* With several axes, no thread but the very first is in every block. */
    if (!flow_is_kernel(flow) || first == NO_INDEX ||
        (first != 0 && !flow_knows_warps(flow, flow_sources_used(flow))))
        return (flow_thread_set){0};

    flow_thread_set present =
        thread_set_of_range(first, flow_fewer(first + least_threads, IR_MAX_THREADS));

    thread_set_keep(&present, &threads->sure);
    return present;
}
