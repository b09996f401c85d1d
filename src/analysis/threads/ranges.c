#include "analysis/threads/ranges.h"

#include "analysis/loops.h"

flow_numbers flow_offsets_in(flow_trial *trial, const flow_access *access)
{
    if (!access->address.base)
        return each_erratic;
    return flow_trial_operand(trial, access->instruction, ir_base(access->operand));
}

flow_reach flow_reach_of_access(flow_trial *trial, const flow_access *access)
{
    flow_reach reach = flow_trial_reach(trial, access->instruction);

    for (size_t warp = 0; access->lanes && warp < FLOW_MOST_WARPS; warp++) {
        reach.threads.may.warps[warp] &= (uint32_t)flow_low_bits(access->lanes);
        reach.threads.sure.warps[warp] &= (uint32_t)flow_low_bits(access->lanes);
    }
    return reach;
}

static flow_range range_among(const flow_numbers *offsets, const flow_thread_set *threads)
{
    flow_range range = {INT64_MAX, INT64_MIN};

    FOR_EACH_THREAD(thread, threads) {
        const int64_t offset = flow_offset_in(offsets, thread);

        range.lowest = offset < range.lowest ? offset : range.lowest;
        range.highest = offset > range.highest ? offset : range.highest;
    }
    return range;
}

bool flow_offset_range(flow_function *flow, const flow_access *access, flow_range *out)
{
    if (access->address.base && access->address.known == FLOW_ALL_BITS) {
        *out = (flow_range){(int64_t)access->address.bits, (int64_t)access->address.bits};
        return true;
    }
    /* No one block has the highest index along each of several axes. */
    if (!flow_knows_warps(flow, flow_sources_used(flow)))
        return false;

    flow_trial *trial = flow_widest_trial(flow);
    const flow_numbers offsets = flow_offsets_in(trial, access);

    if (offsets.certainty != FLOW_EXACT)
        return false;

    const flow_reach reach = flow_reach_of_access(trial, access);

    *out = range_among(&offsets, &reach.threads.may);
    return out->lowest <= out->highest;
}

uint32_t flow_first_outside(flow_function *flow, const flow_access *access,
                            const flow_numbers *offsets, const flow_thread_set *threads)
{
    const uint64_t starts = flow_valid_starts(flow, access);

    FOR_EACH_THREAD(thread, threads) {
        if ((uint64_t)flow_offset_in(offsets, thread) >= starts)
            return thread;
    }
    return NO_INDEX;
}

/* How many threads of the block would be outside if they all made the access. */
static uint32_t count_outside(const flow_numbers *offsets, uint32_t threads, uint64_t starts)
{
    const uint32_t limit = starts < INT32_MAX ? (uint32_t)starts : INT32_MAX;
    uint32_t count = 0;

    if (!offsets->parts)
        return (uint32_t)offsets->common >= limit ? threads : 0;
    for (uint32_t thread = 0; thread < threads; thread++)
        count += (uint32_t)(offsets->common + offsets->parts[thread]) >= limit;
    return count;
}

static bool is_any_inside(const flow_numbers *offsets, const flow_thread_set *threads,
                          uint64_t starts)
{
    FOR_EACH_THREAD(thread, threads) {
        if ((uint64_t)flow_offset_in(offsets, thread) < starts)
            return true;
    }
    return false;
}

/* Whether a test that the trial could not decide may spare the access in the turn that was tried.
 */
static bool may_skip_turn(flow_function *flow, const flow_access *access, const flow_reach *reach)
{
    const flow_loops *loops = flow_loops_of(flow);
    const uint32_t loop = loops->innermost[flow_block_of(flow, access->instruction)];

    return loop != NO_INDEX && (access->address.sources & FLOW_FROM_PATH) &&
           (reach->has_open_guard ||
            !flow_dominates(&flow->dominators, reach->condition,
                            loops->items[loops->items[loop].outermost].header));
}

static flow_overrun overrun_in(flow_function *flow, flow_trial *trial, const flow_access *access)
{
    const flow_numbers offsets = flow_offsets_in(trial, access);
    const uint64_t starts = flow_valid_starts(flow, access);
    flow_overrun found = {.kind = FLOW_NO_OVERRUN};

    if (offsets.certainty != FLOW_EXACT ||
        count_outside(&offsets, flow_trial_shape(trial)->threads, starts) == 0)
        return found;

    const flow_reach reach = flow_reach_of_access(trial, access);
    const bool has_inside = is_any_inside(&offsets, &reach.threads.may, starts);
    const flow_thread_set suspects =
        has_inside ? flow_witnesses(flow, &reach.threads, 1) : reach.threads.may;

    found.thread = flow_first_outside(flow, access, &offsets, &suspects);
    if (found.thread == NO_INDEX || reach.asks_size || may_skip_turn(flow, access, &reach))
        return found;
    found.kind = has_inside ? FLOW_OVERRUN_IN_SOME_THREAD : FLOW_OVERRUN_IN_EVERY_THREAD;
    found.offset = flow_offset_in(&offsets, found.thread);
    return found;
}

/* Goes on through the turns of the innermost loop, while it is known who takes them. */
static flow_overrun overrun_in_turns(flow_function *flow, flow_trial *trial,
                                     const flow_access *access)
{
    const uint32_t loop = flow_loops_of(flow)->innermost[flow_block_of(flow, access->instruction)];

    for (;;) {
        flow_overrun found = overrun_in(flow, trial, access);

        found.turn = flow_trial_turn(trial);
        if (found.kind != FLOW_NO_OVERRUN || loop == NO_INDEX ||
            !(access->address.sources & FLOW_FROM_PATH) ||
            flow_offsets_in(trial, access).certainty != FLOW_EXACT ||
            (flow_trial_advance(&trial, loop) != FLOW_LOOP_GOES_ON &&
             !flow_trial_skip(&trial, loop)))
            return found;
    }
}

static flow_overrun overrun_by_warp_slot(flow_function *flow, const flow_access *access)
{
    flow_shape shape = *flow_trial_shape(flow_witness_trial(flow));

    shape.known |= FLOW_FROM_WARP_SLOT;

    flow_overrun found = overrun_in(flow, flow_trial_of(flow, &shape, FLOW_FIRST_TURN), access);

    if (found.kind)
        found.kind = FLOW_OVERRUN_BY_WARP_SLOT;
    return found;
}

flow_overrun flow_find_overrun(flow_function *flow, const flow_access *access)
{
    const flow_value *address = &access->address;
    const uint64_t starts = flow_valid_starts(flow, access);
    const flow_overrun none = {.kind = FLOW_NO_OVERRUN};

    if (starts == UINT64_MAX || (address->known == FLOW_ALL_BITS && address->bits < starts))
        return none;
    if (address->known == FLOW_ALL_BITS) {
        const flow_threads threads = flow_reach_of(flow, access->instruction);

        return thread_set_is_empty(&threads.may)
                   ? none
                   : (flow_overrun){FLOW_OVERRUN_AT_CONSTANT, .offset = (int64_t)address->bits};
    }
    /* A trial counts offsets in 32 bits. */
    if (starts > INT32_MAX || (address->sources & (FLOW_FROM_DATA | FLOW_FROM_BLOCK_INDEX)))
        return none;
    if (address->sources & FLOW_FROM_WARP_SLOT)
        return overrun_by_warp_slot(flow, access);
    if (flow_starts_below(flow, access, starts))
        return none;
    return overrun_in_turns(flow, flow_witness_trial(flow), access);
}
