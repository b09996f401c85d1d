#include "analysis/threads/footprint.h"

#include "analysis/threads/ranges.h"

enum {
    BANKS = 32,
    BANK_WIDTH = 4
};

bool flow_footprint_of(flow_function *flow, flow_evaluator *run, const flow_access *access,
                       flow_footprint *out)
{
    const unsigned unknown = FLOW_FROM_DATA | FLOW_FROM_BROADCAST;

    if (!flow_is_from_thread(&access->address) || (access->address.sources & unknown) ||
        access->size == 0 || access->size > FLOW_SECTOR_SIZE)
        return false;

    flow_trial *trial = flow_witness_trial(flow);
    const flow_shape *shape = flow_trial_shape(trial);
    const flow_reach reach = flow_reach_of_access(trial, access);
    const uint32_t first = thread_set_first(&reach.threads.sure);
    flow_numbers offsets = flow_offsets_in(trial, access);

    if (first == NO_INDEX || !(shape->known & FLOW_FROM_TID_X))
        return false;
    /* A part that all threads share moves the whole footprint. */
    if (offsets.certainty != FLOW_EXACT)
        offsets = (flow_numbers){.parts = flow_evaluate_operand(run, access->instruction,
                                                                ir_base(access->operand), shape)
                                              .parts};
    if (!offsets.parts)
        return false;

    const uint32_t warp = first / IR_WARP_SIZE;

    *out = (flow_footprint){.lanes = reach.threads.sure.warps[warp], .size = access->size};
    for (uint32_t lane = 0; lane < IR_WARP_SIZE; lane++) {
        if (out->lanes >> lane & 1)
            out->offsets[lane] = (uint32_t)flow_number_in(&offsets, warp * IR_WARP_SIZE + lane);
    }
    return true;
}

/* Whether the lane makes the access, and no other from `first` up to it falls in the same `unit`
 * bytes. */
static bool is_first_in_unit(const flow_footprint *footprint, uint32_t first, uint32_t lane,
                             uint32_t unit)
{
    for (uint32_t other = first; other < lane; other++) {
        if (footprint->lanes >> other & 1 &&
            footprint->offsets[other] / unit == footprint->offsets[lane] / unit)
            return false;
    }
    return footprint->lanes >> lane & 1;
}

/* Accesses of 8 bytes are served half a warp at a time, and those of 16 a quarter. */
uint32_t flow_bank_conflict(const flow_footprint *footprint)
{
    const uint32_t unit = footprint->size > BANK_WIDTH ? footprint->size : BANK_WIDTH;
    const uint32_t served = BANKS * BANK_WIDTH / unit;
    uint32_t most = 0;

    for (uint32_t first = 0; first < IR_WARP_SIZE; first += served) {
        uint32_t wanted[BANKS] = {0};

        for (uint32_t lane = first; lane < first + served && lane < IR_WARP_SIZE; lane++) {
            uint32_t *count = &wanted[footprint->offsets[lane] / unit % served];

            *count += is_first_in_unit(footprint, first, lane, unit);
            most = *count > most ? *count : most;
        }
    }
    return most;
}

static uint32_t count_units(const flow_footprint *footprint, uint32_t unit)
{
    uint32_t count = 0;

    for (uint32_t lane = 0; lane < IR_WARP_SIZE; lane++)
        count += is_first_in_unit(footprint, 0, lane, unit);
    return count;
}

uint32_t flow_sector_count(const flow_footprint *footprint)
{
    return count_units(footprint, FLOW_SECTOR_SIZE);
}

uint32_t flow_fewest_sectors(const flow_footprint *footprint)
{
    const uint32_t bytes = count_units(footprint, footprint->size) * footprint->size;

    return (bytes + FLOW_SECTOR_SIZE - 1) / FLOW_SECTOR_SIZE;
}
