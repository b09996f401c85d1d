#include "exec/instructions/data/scattered.h"

enum {
    /* Offsets have 32 bits. They count from at most this far before the first lane's address. */
    REACH = 1 << 29
};

typedef struct footprint {
    uint8_t *bytes;
    _Alignas(32) uint32_t offsets[EXEC_LANES]; /* from there; an idle lane has an active one's */
} footprint;

/* False if a lane's base is too far from that of the first, whose offset is `leading`. */
EXEC_INLINE bool find_offsets(const exec_warp *warp, const exec_operand *address, uint64_t base,
                              uint32_t leading, exec_lanes lanes, uint32_t *offsets)
{
    const void *bases = exec_words(warp, address->slots[0]);
    const uint64_t shift = leading - base;
    uint32_t beyond = 0;

    if (address->cell == EXEC_WORD) {
        FOR_ALL_LANES(lane)
            offsets[lane] = exec_load_u32(bases, lane) + (uint32_t)shift;
    } else {
        FOR_ALL_LANES(lane) {
            const uint64_t offset = exec_load_u64(bases, lane) + shift;

            offsets[lane] = (uint32_t)offset;
            beyond |= (uint32_t)(offset >> 32) & -exec_load_pred(&lanes, lane);
        }
    }
    if (lanes != EXEC_ALL_LANES) {
        FOR_ALL_LANES(lane)
            offsets[lane] = exec_load_pred(&lanes, lane) ? offsets[lane] : leading;
    }
    return !beyond;
}

EXEC_INLINE void tell_observers(exec_warp *warp, const exec_transfer_plan *how,
                                const exec_place *place, exec_lanes lanes, uint64_t origin,
                                const uint32_t *near)
{
    uint64_t offsets[EXEC_LANES];
    const exec_touch touch = {.op = warp->op,
                              .place = *place,
                              .direction = how->access.direction,
                              .bytes = how->access.bytes,
                              .lanes = lanes,
                              .offsets = offsets};

    FOR_ALL_LANES(lane)
        offsets[lane] = origin + near[lane];
    EXEC_NOTIFY(warp->launch, on_access, warp, &touch);
}

/* Lets the op's next accesses skip the search, and all tests that depend only on the region. */
static void remember(const exec_warp *warp, const exec_transfer_plan *how, const exec_place *place)
{
    const exec_region *region = place->region;
    const bool lasts = !place->frame && place->start == region->start &&
                       (place->block || region->kind != PTX_RUN_MEMORY_HEAP);

    warp->worker->shortcuts[warp->op->number] = (exec_shortcut){
        .start = place->start - exec_window(how->access.space) - how->address->offset,
        .size = lasts ? region->size : 0,
        .bytes = region->bytes,
        .offset = region->offset,
        .region = region};
}

/* False if the access needs the general way, as it does to report a fault. */
EXEC_INLINE bool find_footprint(exec_warp *warp, const exec_transfer_plan *how, exec_lanes lanes,
                                footprint *found)
{
    const unsigned first = exec_first_lane(lanes);
    const uint64_t base = exec_get(warp, how->address, 0, first), bytes = how->access.bytes;
    const uint64_t leading = exec_generic(how->access.space, base + how->address->offset);
    const exec_place place = exec_place_at(warp, first, leading);
    const uint64_t offset = leading - place.start, origin = offset - exec_min(offset, REACH);
    uint32_t *offsets = found->offsets, faults = 0;

    if (warp->worker->is_probing || !exec_place_allows(&place, &how->access, leading) ||
        ((place.start | leading) & (bytes - 1)) || (place.frame && !place.lane_stride) ||
        !find_offsets(warp, how->address, base, (uint32_t)(offset - origin), lanes, offsets))
        return false;

    const uint32_t last = (uint32_t)exec_min(place.region->size - bytes - origin, 2 * REACH);
    const uint32_t sign = UINT32_C(1) << 31, forbidden = sign | ((uint32_t)bytes - 1);

    FOR_ALL_LANES(lane)
        faults |= ((last - offsets[lane]) & sign) | (offsets[lane] & forbidden);
    if (faults)
        return false;
    if (warp->launch->observes_accesses)
        tell_observers(warp, how, &place, lanes, origin, offsets);
    remember(warp, how, &place);
    found->bytes = place.bytes + origin;
    if (place.lane_stride) {
        FOR_ALL_LANES(lane)
            offsets[lane] += (uint32_t)lane * (uint32_t)place.lane_stride;
    }
    return true;
}

/* Whether, within each group of lanes, the offsets rise by a word. */
EXEC_INLINE bool has_runs_of_words(const footprint *it)
{
    const exec_group rise = (exec_group){0, 1, 2, 3, 4, 5, 6, 7} * EXEC_WORD;
    exec_group others = {0};

    for (size_t lane = 0; lane < EXEC_LANES; lane += EXEC_GROUP)
        others |= (*(const exec_group *)&it->offsets[lane] - rise) ^ it->offsets[lane];
    return exec_is_zero(&others);
}

EXEC_INLINE void gather_as(void *out, const uint8_t *start, const footprint *from, unsigned bytes,
                           bool is_signed)
{
    _Pragma("GCC unroll 4") for (size_t lane = 0; lane < EXEC_LANES; lane++)
    {
        const uint64_t value = exec_read_element(start + from->offsets[lane], bytes, is_signed);

        if (bytes == EXEC_LONG)
            exec_store_u64(out, lane, value);
        else
            exec_store_u32(out, lane, (uint32_t)value);
    }
}

EXEC_INLINE void gather_words(exec_group *out, const uint8_t *start, const footprint *from)
{
    const bool has_runs = has_runs_of_words(from);

    for (const uint32_t *at = from->offsets; at < from->offsets + EXEC_LANES; at += EXEC_GROUP) {
#define AT(i) (uint32_t) exec_read_element(start + at[i], EXEC_WORD, false)
        if (has_runs)
            *out++ = *(const exec_group *)(const void *)(start + *at);
        else
            *out++ = (exec_group){AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7)};
#undef AT
    }
}

VECTOR_ROUTINE(load)
{
    const exec_transfer_plan *how = op->data;
    const unsigned bytes = how->element_bytes;
    footprint from;

    if (!find_footprint(warp, how, lanes, &from)) {
        how->lane_by_lane(warp, op, lanes);
        return;
    }
    for (uint32_t i = 0; i < how->values->count; i++) {
        const exec_slot slot = how->values->slots[i];
        const uint8_t *start = from.bytes + i * bytes;
        void *out = exec_open(warp, slot, lanes);

        if (bytes == EXEC_WORD)
            gather_words(out, start, &from);
        else if (bytes == EXEC_LONG)
            gather_as(out, start, &from, EXEC_LONG, false);
        else if (bytes == 2)
            gather_as(out, start, &from, 2, how->is_signed);
        else
            gather_as(out, start, &from, 1, how->is_signed);
        exec_close(warp, slot, lanes, how->values->cell);
    }
}

EXEC_INLINE void scatter_as(uint8_t *start, const footprint *to, const uint8_t *values,
                            exec_lanes lanes, unsigned bytes)
{
    FOR_EACH_LANE(lane, lanes)
        memcpy(start + to->offsets[lane], values + lane * exec_max(bytes, EXEC_WORD), bytes);
}

VECTOR_ROUTINE(store)
{
    const exec_transfer_plan *how = op->data;
    const unsigned bytes = how->element_bytes;
    footprint to;

    if (!find_footprint(warp, how, lanes, &to)) {
        how->lane_by_lane(warp, op, lanes);
        return;
    }
    for (uint32_t i = 0; i < how->values->count; i++) {
        const uint8_t *values = warp->registers + how->values->slots[i];
        uint8_t *start = to.bytes + i * bytes;

        if (bytes == EXEC_WORD && lanes == EXEC_ALL_LANES && has_runs_of_words(&to)) {
            for (size_t lane = 0; lane < EXEC_LANES; lane += EXEC_GROUP)
                memcpy(start + to.offsets[lane], values + lane * EXEC_WORD, sizeof(exec_group));
        } else if (bytes == EXEC_WORD) {
            scatter_as(start, &to, values, lanes, EXEC_WORD);
        } else if (bytes == EXEC_LONG) {
            scatter_as(start, &to, values, lanes, EXEC_LONG);
        } else if (bytes == 2) {
            scatter_as(start, &to, values, lanes, 2);
        } else {
            scatter_as(start, &to, values, lanes, 1);
        }
    }
}

const exec_routine *exec_routine_for_scattered(const exec_transfer_plan *how)
{
    return how->access.direction == EXEC_WRITE ? &store : &load;
}
